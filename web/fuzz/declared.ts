/** Holds values to the types that are generated from the server's, by reading their declarations. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type ESTree, parseAst } from "vite";
import { isPlain } from "./oracles.ts";

const TYPES = new Map<string, ESTree.TSType>();
const source = readFileSync(new URL("../client/src/generated/protocol.ts", import.meta.url), "utf8");
for (const statement of parseAst(source, { lang: "ts" }).body) {
  const alias = statement.type === "ExportNamedDeclaration" ? statement.declaration : undefined;
  if (alias?.type === "TSTypeAliasDeclaration") TYPES.set(alias.id.name, alias.typeAnnotation);
}

function hasMember(value: Record<string, unknown>, member: ESTree.TSSignature): boolean {
  assert.ok(member.type === "TSPropertySignature");
  const { key, optional, typeAnnotation } = member;
  const field = value[key.type === "Identifier" ? key.name : String((key as ESTree.StringLiteral).value)];
  return (optional && field === undefined) || fits(field, typeAnnotation?.typeAnnotation);
}

/** As in TypeScript, an object may have more fields. As in JSON, a number is finite. */
function fits(value: unknown, type: ESTree.TSType | null | undefined): boolean {
  switch (type?.type) {
    case "TSStringKeyword":
      return typeof value === "string";
    case "TSNumberKeyword":
      return Number.isFinite(value);
    case "TSBooleanKeyword":
      return typeof value === "boolean";
    case "TSNullKeyword":
      return value === null;
    case "TSLiteralType":
      return value === (type.literal as ESTree.StringLiteral).value;
    case "TSUnionType":
      return type.types.some((each) => fits(value, each));
    case "TSIntersectionType":
      return type.types.every((each) => fits(value, each));
    case "TSTypeLiteral":
      return isPlain(value) && type.members.every((member) => hasMember(value, member));
    case "TSMappedType":
      return isPlain(value) && Object.values(value).every((item) => fits(item, type.typeAnnotation));
    case "TSTypeReference": {
      const { name } = type.typeName as ESTree.IdentifierReference;
      if (name !== "Array") return fits(value, TYPES.get(name));
      return Array.isArray(value) && value.every((item) => fits(item, type.typeArguments?.params[0]));
    }
    default:
      throw new Error(`No check is written for the type ${type?.type}.`);
  }
}

export function assertDeclared(value: unknown, name: string): void {
  assert.ok(fits(value, TYPES.get(name)), `It is no ${name}.`);
}
