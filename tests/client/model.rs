//! A stand-in for the model's API, which plays a script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

/// Gives the model's next content block, or an array of them, from what it has been told since its last.
pub type Turn = Box<dyn Fn(&str) -> Value + Send>;

pub struct Model {
    pub port: u16,
    /// The conversation, as of each request.
    requests: Arc<Mutex<Vec<Value>>>,
}

pub fn text(words: &str) -> Value {
    json!({"type": "text", "text": words})
}

pub fn tool(name: &str, input: Value) -> Value {
    json!({"type": "tool_use", "name": name, "input": input})
}

/// In place of a block, it has the API refuse the request.
pub fn rate_limit() -> Value {
    json!({"type": "error", "error": {"type": "rate_limit_error", "message": "Rate limited"}})
}

/// The input for AskUserQuestion that a message holds, or whose header it names.
pub fn question_in(told: &str) -> Option<Value> {
    if let Some((_, rest)) = told.rsplit_once("whose header is \"") {
        let options = ["Yes", "No"].map(|label| json!({"label": label, "description": label}));
        let header = rest.split('"').next()?;
        let question = json!({"question": "Fine?", "header": header, "options": options, "multiSelect": false});
        return Some(json!({"questions": [question]}));
    }
    let start = told.get(..told.rfind("\"questions\"")?)?.rfind('{')?;
    serde_json::Deserializer::from_str(told.get(start..)?)
        .into_iter()
        .next()?
        .ok()
}

impl Model {
    pub fn playing(script: Vec<Turn>) -> Self {
        let mut turns = script.into_iter();
        Self::serve(move |told| {
            turns
                .next()
                .map_or_else(|| text("Nothing more."), |turn| turn(told))
        })
    }

    pub fn serve(mut next_block: impl FnMut(&str) -> Value + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self {
            port: listener.local_addr().unwrap().port(),
            requests: Arc::default(),
        };
        let requests = Arc::clone(&model.requests);
        std::thread::spawn(move || {
            for connection in listener.incoming().map_while(Result::ok) {
                let Some(request) = read_request(&connection) else {
                    respond(connection, "404 Not Found", "text/plain", "");
                    continue;
                };
                // A request without tools is the client's own, for a title or the like.
                let block = if request["tools"]
                    .as_array()
                    .is_some_and(|tools| !tools.is_empty())
                {
                    requests.lock().unwrap().push(request["messages"].clone());
                    next_block(&news(&request["messages"]))
                } else {
                    text("A title")
                };
                if block["type"] == "error" {
                    respond(
                        connection,
                        "429 Too Many Requests",
                        "application/json",
                        &block.to_string(),
                    );
                } else {
                    respond(
                        connection,
                        "200 OK",
                        "text/event-stream",
                        &stream(&request["model"], block),
                    );
                }
            }
        });
        model
    }

    /// All that it was sent in its last request.
    pub fn told(&self) -> String {
        self.requests().pop().unwrap_or_default()
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests
            .lock()
            .unwrap()
            .iter()
            .map(Value::to_string)
            .collect()
    }
}

fn respond(mut connection: TcpStream, status: &str, kind: &str, body: &str) {
    let head = format!(
        "HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {}",
        body.len()
    );
    let _ = write!(connection, "{head}\r\nconnection: close\r\n\r\n{body}");
}

/// The body of a request for a message; none for any other request.
fn read_request(connection: &TcpStream) -> Option<Value> {
    let mut reader = BufReader::new(connection);
    let head: Vec<_> = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = head.iter().find_map(|line| {
        line.to_lowercase()
            .strip_prefix("content-length: ")?
            .parse()
            .ok()
    })?;
    let body = serde_json::from_reader(reader.take(length)).ok()?;
    (head[0].split([' ', '?']).nth(1) == Some("/v1/messages")).then_some(body)
}

/// The text of the messages since the model's last.
fn news(messages: &Value) -> String {
    let since = messages
        .as_array()
        .unwrap()
        .rsplit(|message| message["role"] == "assistant")
        .next()
        .unwrap();
    since.iter().map(text_of).collect()
}

fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => format!("{text}\n"),
        Value::Array(blocks) => blocks.iter().map(text_of).collect(),
        Value::Object(block) => block
            .get("text")
            .or(block.get("content"))
            .map(text_of)
            .unwrap_or_default(),
        _ => String::new(),
    }
}

/// The events of one block of a message.
fn events_of(index: usize, mut block: Value) -> [Value; 3] {
    let delta = if block["type"] == "text" {
        let text = std::mem::replace(&mut block["text"], json!(""));
        json!({"type": "text_delta", "text": text})
    } else {
        let input = std::mem::replace(&mut block["input"], json!({}));
        block["id"] = format!("toolu_{:024}", fastrand::u64(..)).into();
        json!({"type": "input_json_delta", "partial_json": input.to_string()})
    };
    [
        json!({"type": "content_block_start", "index": index, "content_block": block}),
        json!({"type": "content_block_delta", "index": index, "delta": delta}),
        json!({"type": "content_block_stop", "index": index}),
    ]
}

/// One message as server-sent events.
fn stream(model: &Value, content: Value) -> String {
    let reason = if content["type"] == "text" {
        "end_turn"
    } else {
        "tool_use"
    };
    let blocks = match content {
        Value::Array(blocks) => blocks,
        block => vec![block],
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": format!("msg_{}", fastrand::u64(..)),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [],
        "usage": usage,
    });
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, block) in blocks.into_iter().enumerate() {
        events.extend(events_of(index, block));
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
        .iter()
        .map(|event| {
            format!(
                "event: {}\ndata: {event}\n\n",
                event["type"].as_str().unwrap()
            )
        })
        .collect()
}
