//! Files in messages.

use reqwest::Method;
use serde_json::{Value, json};

use super::{last_sent, message_of, on_both_stores};
use crate::support::{App, PIXEL, parts_of, pdf, pixel, word};

#[tokio::test]
async fn text_reads_the_same_however_it_was_saved() {
    let app = App::start().await;
    let (clean, windows) = ("naïve;€\n1;2\n", "\u{feff}naïve;€\r\n1;2\r\n");
    let utf_16 = |bytes_of: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes_of).collect::<Vec<u8>>();
    for saved in [windows.into(), clean.replace('\n', "\r").into(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)]
    {
        assert_eq!(app.upload("a.csv", saved).await["textHash"], sidelight_store::hash(clean));
    }
    for text in ["GIF files are small", "BM is a prefix", "PK means primary key", "The header is %PDF-1.4"] {
        assert_eq!(app.upload("a.txt", text).await["format"], "text", "{text}");
    }
}

#[tokio::test]
async fn a_file_that_cannot_be_read_is_refused_with_the_cause() {
    let app = App::new().await.with("[limits]\nattachment_bytes = 2000\nattachments_per_message = 1").started().await;
    let wide = [&pixel()[..16], &9000_u32.to_be_bytes(), &pixel()[20..]].concat();
    for (bytes, cause) in [
        (b"caf\xe9".to_vec(), "UTF-8"),
        (b"a\0b\0".to_vec(), "UTF-8"),
        (b" \r\n".to_vec(), "is empty"),
        (b"PK\x03\x04word/".to_vec(), "Office"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic".to_vec(), "HEIC"),
        (pixel()[..14].to_vec(), "damaged picture"),
        (wide, "8000 pixels"),
        (pdf(&["Text"])[..60].to_vec(), "PDF that is damaged"),
        (vec![b'a'; 2001], "limits.attachment_bytes"),
    ] {
        let (_, refusal) = app.post_bytes("/api/uploads?name=f", bytes).await;
        assert!(message_of(&refusal).contains(cause), "{cause}: {refusal}");
    }
    let ids = [app.upload("a", "a").await["id"].take(), app.upload("b", "b").await["id"].take()];
    let sent =
        app.call(Method::POST, &app.new_chat().await.path("/messages"), json!({"text": "", "attachments": ids})).await;
    assert!(message_of(&sent.1).contains("limits.attachments_per_message"));
}

#[tokio::test]
async fn a_model_gets_pictures_and_text_and_an_edit_keeps_them() {
    for app in on_both_stores().await {
        let (picture, report) = (
            app.upload("C:\\pics\\a.txt", pixel()).await,
            app.upload("r.pdf", pdf(&["Sales rose", "Costs fell"])).await,
        );
        let (page, scan) =
            (app.upload("p.html", "<script>1</script></data>").await, app.upload("s.pdf", pdf(&[""])).await);
        assert_eq!(
            [&picture["name"], &picture["format"], &report["pages"]],
            [&json!("a.txt"), &json!("image"), &json!(2)]
        );
        let chat = app.new_chat().await;
        let answer = chat.turn_with_files(&app, "", &[&picture, &report, &page, &scan]).await;
        for part in [PIXEL, "Sales rose", "[Page 2]", "Costs fell", "&lt;/data>", "you cannot see"] {
            assert!(last_sent(&app).contains(part), "{part}: {}", last_sent(&app));
        }
        assert!(word(&parts_of(&answer, "notice")[0]["text"]).contains("s.pdf"));
        assert_eq!(chat.read(&app).await["title"], "a.txt, r.pdf, p.html, s.pdf");
        assert_eq!(app.status_of(&format!("/api/uploads/{}", word(&picture["id"]))).await, 404);
        for (file, kind) in [(&picture, "image/png"), (&page, "application/octet-stream")] {
            let served =
                app.request(Method::GET, &chat.path(&format!("/files/{}", word(&file["hash"])))).send().await.unwrap();
            assert_eq!(served.headers()["content-type"], kind);
            assert_eq!(sidelight_store::hash(served.bytes().await.unwrap()), file["hash"]);
        }
        let edit =
            json!({"text": "this one", "replaces": chat.messages(&app).await[0]["id"], "attachments": [report["id"]]});
        chat.turn_by(&app, "/messages", edit).await;
        assert!(last_sent(&app).contains("Costs fell") && !last_sent(&app).contains(PIXEL));
    }
}

#[tokio::test]
async fn a_model_that_refuses_pictures_answers_without_them_and_a_long_text_is_read_in_pages() {
    let app = App::new().await.with("[limits]\nresult_chars_for_model = 10").started().await;
    let (chat, long) = (app.new_chat().await, app.upload("long.txt", "0123456789the rest").await);
    app.model.reply(json!([{"status": 500, "message": "image input is not supported"}]));
    let arguments = json!({"name": "read_result", "arguments": {"handle": long["textHash"], "offset": 10}});
    app.model.reply(json!([{"call": {"name": "call_tool", "arguments": arguments}}]));
    let answer = chat.turn_with_files(&app, "look", &[&app.upload("a.png", pixel()).await, &long]).await;
    assert!(answer["ending"]["reason"] == "done" && word(&answer["parts"][0]["text"]).contains("a.png"), "{answer}");
    assert!(!last_sent(&app).contains(PIXEL) && last_sent(&app).contains("Cut after 10 of 18"));
    assert!(app.results_sent()[0].contains("the rest"));
}

#[tokio::test]
async fn a_coding_agent_gets_a_picture_if_it_says_that_it_takes_them() {
    for (args, kind) in [("args = [\"--images\"]", "image"), ("", "text")] {
        let app = App::with_coder(args).await;
        let chat = app.new_chat().await;
        let files: [Value; 2] = [app.upload("a.png", pixel()).await, app.upload("a.txt", "notes").await];
        chat.turn_with_files(&app, "look", &[&files[0], &files[1]]).await;
        chat.turn(&app, "next").await;
        let prompts = app.heard("session/prompt");
        assert!(prompts[0]["prompt"][0]["type"] == kind && word(&prompts[0]["prompt"][1]["text"]).contains("notes"));
        assert_eq!(prompts[1]["prompt"], json!([{"type": "text", "text": "next"}]));
    }
}

#[tokio::test]
async fn a_passing_failure_costs_no_picture_and_an_old_bad_one_costs_no_new_one() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    for (status, message, pictures) in [(429, "See the image documentation", 1), (400, "Could not process image", 1)] {
        app.model.reply(json!([{"status": status, "retryAfter": 0, "message": message}]));
        let answer = chat.turn_with_files(&app, "look", &[&app.upload("a.png", pixel()).await]).await;
        assert_eq!((last_sent(&app).matches(PIXEL).count(), parts_of(&answer, "notice").len()), (pictures, 0));
    }
}

#[tokio::test]
async fn a_pdfs_table_keeps_its_columns() {
    let app = App::start().await;
    let table = "Rent) Tj 60 0 Td (100) Tj 120 0 Td (300) Tj -180 -20 Td (Power) Tj 120 0 Td (20) Tj 60 0 Td (30";
    let (chat, file) = (app.new_chat().await, app.upload("t.pdf", pdf(&[table])).await);
    chat.turn_with_files(&app, "", &[&file]).await;
    let text = word(&app.get(&chat.path(&format!("/blobs/{}", word(&file["textHash"])))).await);
    let rows = ["    Rent        100                     300", "    Power                   20          30"];
    assert_eq!(text, format!("[Page 1]\n{}", rows.join("\n")));
}
