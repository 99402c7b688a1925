//! A stand-in for the model's API, which plays a script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

/// Gives the model's next content block, from the text of the last tool result.
pub type Turn = Box<dyn Fn(&str) -> Value + Send>;

pub struct Model {
    pub port: u16,
    /// The conversation, as of the last request.
    pub messages: Arc<Mutex<Value>>,
}

impl Model {
    pub fn serve(script: Vec<Turn>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self { port: listener.local_addr().unwrap().port(), messages: Arc::default() };
        let (messages, mut turns) = (Arc::clone(&model.messages), script.into_iter().enumerate());
        std::thread::spawn(move || {
            for mut connection in listener.incoming().map_while(Result::ok) {
                let Some(request) = read_request(&connection) else {
                    let _ = connection
                        .write_all(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\nconnection: close\r\n\r\n");
                    continue;
                };
                // A request without tools is the client's own, for a title or the like.
                let is_main = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
                if is_main {
                    *messages.lock().unwrap() = request["messages"].clone();
                }
                let turn = is_main.then(|| turns.next()).flatten();
                let (number, block) = turn
                    .map_or((0, json!({"type": "text", "text": "Nothing more."})), |(n, turn)| {
                        (n, turn(&last_result(&request)))
                    });
                let body = stream(&request["model"], number, block);
                let head = format!(
                    "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ncontent-length: {}\r\nconnection: close",
                    body.len()
                );
                let _ = write!(connection, "{head}\r\n\r\n{body}");
            }
        });
        model
    }
}

/// The body of a request for a message; none for any other request.
fn read_request(connection: &TcpStream) -> Option<Value> {
    let mut reader = BufReader::new(connection);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok())?;
    let body = serde_json::from_reader(reader.take(length)).ok()?;
    (head[0].split([' ', '?']).nth(1) == Some("/v1/messages")).then_some(body)
}

fn last_result(request: &Value) -> String {
    let mut blocks =
        request["messages"].as_array().unwrap().iter().filter_map(|message| message["content"].as_array()).flatten();
    let content = blocks.rfind(|block| block["type"] == "tool_result").map(|block| &block["content"]);
    content.and_then(|content| content.as_str().or(content[0]["text"].as_str())).unwrap_or_default().to_owned()
}

/// One block as server-sent events.
fn stream(model: &Value, number: usize, mut block: Value) -> String {
    let (reason, delta) = if block["type"] == "text" {
        ("end_turn", json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], json!(""))}))
    } else {
        block["id"] = format!("toolu_{number:024}").into();
        (
            "tool_use",
            json!({"type": "input_json_delta", "partial_json": std::mem::replace(&mut block["input"], json!({})).to_string()}),
        )
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({"id": format!("msg_{}", fastrand::u64(..)), "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
    let events = [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    events.iter().map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())).collect()
}
