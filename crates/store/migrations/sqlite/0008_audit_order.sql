-- Orders the entries of one millisecond. The id cannot: a call's entry has the call's id.
ALTER TABLE audit ADD COLUMN place TEXT NOT NULL DEFAULT '';
UPDATE audit SET place = id;
DROP INDEX audit_by_time;
DROP INDEX audit_by_person;
CREATE INDEX audit_by_time ON audit (at, place);
CREATE INDEX audit_by_person ON audit (person, at, place);
