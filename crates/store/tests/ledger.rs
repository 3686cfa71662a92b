//! Charges, refunds and crashes, side by side, on both databases.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    task::Poll,
};

use futures::{FutureExt, future::join_all};
use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{Config, RngSeed, TestRunner},
};
use sidelight_protocol::CostKind;
use sidelight_store::{Account, Amount, Charge, Location, Store, patiently};

const PEOPLE: [&str; 3] = ["a", "b", "c"];
const OWN_LIMIT: Amount = 20;
const GROUP_LIMIT: Amount = 40;

#[derive(Clone, Copy, Debug)]
enum Fate {
    Held,
    Confirmed,
    /// By several at once.
    Refunded,
    /// To half its amount, while a refund races that.
    SettledOrRefunded,
}

#[derive(Clone, Debug)]
struct Job {
    person: usize,
    amount: Amount,
    fate: Fate,
    /// How often it is polled before its process dies, in whatever statement that is.
    life: usize,
}

fn rounds() -> impl Strategy<Value = Vec<Vec<Job>>> {
    let fate = prop::sample::select(&[Fate::Held, Fate::Confirmed, Fate::Refunded, Fate::SettledOrRefunded][..]);
    let job = (0..PEOPLE.len(), 1..12_i64, fate, prop_oneof![2 => Just(usize::MAX), 1 => 1..40_usize]);
    let job = job.prop_map(|(person, amount, fate, life)| Job { person, amount, fate, life });
    prop::collection::vec(prop::collection::vec(job, 4..16), 1..4)
}

fn accounts() -> [Account; 2] {
    [Account { group: None, limit: Some(OWN_LIMIT) }, Account { group: Some("all".into()), limit: Some(GROUP_LIMIT) }]
}

/// What each charge may have come to, as far as its maker lived to know.
type Bounds = Arc<Mutex<HashMap<String, Vec<Amount>>>>;

async fn work(store: &Store, charge: Charge, fate: Fate, bounds: &Bounds) {
    let (id, amount) = (&charge.id, charge.amount);
    let may_come_to = |amounts: &[Amount]| drop(bounds.lock().unwrap().insert(id.clone(), amounts.to_vec()));
    // The second try stands for one whose first answer was lost.
    for _ in 0..2 {
        if patiently(|| store.charge(&charge)).await.unwrap().is_err() {
            return;
        }
    }
    let settle = async |to| patiently(|| store.settle_charge(id, to)).await.unwrap();
    match fate {
        Fate::Held => {}
        Fate::Confirmed => {
            may_come_to(&[0, amount]);
            patiently(|| store.confirm_charge(id)).await.unwrap();
            may_come_to(&[amount]);
        }
        Fate::Refunded => drop(join_all([0, 0, 0].map(settle)).await),
        Fate::SettledOrRefunded => {
            may_come_to(&[0, amount / 2]);
            join_all([amount / 2, 0].map(settle)).await;
        }
    }
}

/// Returns the group's total.
async fn within_limits(store: &Store, period: i64) -> Amount {
    let [own, group] = accounts();
    for person in PEOPLE {
        assert!((0..=OWN_LIMIT).contains(&store.spent(person, &own, period).await.unwrap()));
    }
    let total = store.spent("", &group, period).await.unwrap();
    assert!((0..=GROUP_LIMIT).contains(&total), "{total}");
    total
}

/// Each case has a period of its own. Returns whether its charges met the group's limit.
async fn play(stores: &[Store], period: i64, rounds: &[Vec<Job>]) -> bool {
    let (bounds, mut charges, mut was_tight) = (Bounds::default(), Vec::new(), false);
    let home = |person: usize| &stores[person % stores.len()];
    for jobs in rounds {
        let lives = jobs.iter().map(|job| {
            let id = format!("{period}-{}", charges.len());
            charges.push((job.person, id.clone()));
            let (person, thread_id, name) = (PEOPLE[job.person].to_owned(), id.clone(), id.clone());
            let (kind, amount, accounts) = (CostKind::Tool, job.amount, accounts().into());
            let charge = Charge { id, person, thread_id, kind, name, amount, period, accounts };
            let (store, bounds, fate, mut life) = (home(job.person).clone(), bounds.clone(), job.fate, job.life);
            let mut work = async move { work(&store, charge, fate, &bounds).await }.boxed();
            tokio::spawn(std::future::poll_fn(move |context| {
                life -= 1;
                let poll = work.poll_unpin(context);
                if life == 0 { Poll::Ready(()) } else { poll }
            }))
        });
        let mut all = join_all(lives.collect::<Vec<_>>()).fuse();
        loop {
            was_tight |= within_limits(&stores[0], period).await > GROUP_LIMIT - 6;
            if let Some(ends) = (&mut all).now_or_never() {
                break ends.into_iter().for_each(Result::unwrap);
            }
        }
        // A commit that a dead maker had sent may still land. Removing an instance waits for it, and so does this.
        let (id, person) = (format!("{period}-after-{}", charges.len()), PEOPLE[0].into());
        let accounts = accounts().map(|account| Account { limit: None, ..account }).into();
        let (thread_id, name, kind) = (String::new(), String::new(), CostKind::Tool);
        let _ =
            stores[0].charge(&Charge { id, person, thread_id, kind, name, amount: 0, period, accounts }).await.unwrap();
        let recoveries =
            PEOPLE.iter().flat_map(|person| stores.iter().chain(stores).map(|store| store.refund_holds(person)));
        join_all(recoveries).await.into_iter().for_each(Result::unwrap);
    }
    let mut costs = [0; PEOPLE.len()];
    for (person, id) in charges {
        let items = stores[0].thread_cost(PEOPLE[person], &id).await.unwrap();
        let cost = items.first().map_or(0, |item| sidelight_store::to_millionths(item.credits));
        let may = bounds.lock().unwrap().get(&id).cloned().unwrap_or(vec![0]);
        assert!(may.contains(&cost), "{id} came to {cost}, not one of {may:?}: {rounds:?}");
        costs[person] += cost;
    }
    for (person, cost) in PEOPLE.into_iter().zip(costs) {
        assert_eq!(stores[0].spent(person, &accounts()[0], period).await.unwrap(), cost, "{rounds:?}");
    }
    assert_eq!(within_limits(&stores[0], period).await, costs.iter().sum::<Amount>(), "{rounds:?}");
    was_tight
}

async fn never_overspend_or_refund_twice(stores: &[Store]) {
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(7), ..Config::default() });
    let mut tight_cases = 0;
    for period in 0..40 {
        tight_cases += usize::from(play(stores, period, &rounds().new_tree(&mut runner).unwrap().current()).await);
    }
    assert!(tight_cases > 0, "no case came near the limit");
}

#[tokio::test(flavor = "multi_thread")]
async fn on_sqlite() {
    let folder = tempfile::TempDir::new().unwrap();
    never_overspend_or_refund_twice(&[Store::open(&Location::Sqlite(folder.path().join("store.db"))).await.unwrap()])
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn on_postgres_with_two_instances() {
    let location = sidelight_testkit::fresh_postgres().await.parse().unwrap();
    let stores = [Store::open(&location).await.unwrap(), Store::open(&location).await.unwrap()];
    for store in &stores {
        store.join("").await.unwrap();
    }
    for (at, person) in PEOPLE.into_iter().enumerate() {
        assert!(stores[at % 2].take_home(person).await.unwrap());
    }
    never_overspend_or_refund_twice(&stores).await;
}
