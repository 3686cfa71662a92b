//! Lines between two instances, through a real PostgreSQL.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

use std::time::Duration;

use sidelight_cluster::{Cluster, News, Terms};
use sidelight_store::{SealingKey, Store};
use sidelight_testkit::{drop_postgres_connections, fresh_postgres};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    time::timeout,
};

#[tokio::test(flavor = "multi_thread")]
async fn bytes_arrive_once_and_in_order_while_connections_are_cut_and_a_line_ends_with_its_peer() {
    let url = fresh_postgres().await;
    let join = async || {
        let store = Store::open(&url.parse().unwrap()).await.unwrap();
        let terms = Terms { key: SealingKey::new("key"), fingerprint: String::new(), lease: Duration::from_secs(20) };
        (Cluster::join(store.clone(), terms).await.unwrap(), store.instance())
    };
    let (((near, _), _), ((far, mut news), far_id)) = (join().await, join().await);
    let sent: Vec<u8> = (0..1_000_000_u32).flat_map(u32::to_be_bytes).collect();
    let (mut line, mut received) = (near.dial(&far_id), vec![0; sent.len()]);
    let Some(News::Line(mut far_end)) = news.recv().await else { panic!("no line came") };
    let read = async {
        for part in received.chunks_mut(500_000) {
            far_end.read_exact(part).await.unwrap();
            drop_postgres_connections(&url).await;
        }
    };
    timeout(Duration::from_secs(60), async { tokio::join!(line.write_all(&sent), read).0.unwrap() }).await.unwrap();
    assert!(received == sent);

    far.leave().await.unwrap();
    assert_eq!(timeout(Duration::from_secs(60), line.read(&mut [0])).await.unwrap().unwrap(), 0);
}
