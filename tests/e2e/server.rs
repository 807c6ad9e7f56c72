//! An HTTP server on loopback that keeps what it receives.

use std::sync::{Arc, Mutex};
use tiny_http::{Response, Server};

#[derive(Clone, Debug)]
pub struct Received {
    pub path: String,
    pub headers: String,
    pub body: String,
}

pub struct Mock {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
    server: Arc<Server>,
}

impl Mock {
    pub fn new(mut answer: impl FnMut(&Received) -> (u16, Vec<u8>) + Send + 'static) -> Self {
        let (server, received) = (
            Arc::new(Server::http("127.0.0.1:0").unwrap()),
            Arc::new(Mutex::new(Vec::new())),
        );
        let mock = Self {
            url: format!("http://{}", server.server_addr()),
            received: received.clone(),
            server: server.clone(),
        };
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let headers = request
                    .headers()
                    .iter()
                    .map(|header| {
                        format!(
                            "{}: {}\n",
                            header.field.to_string().to_lowercase(),
                            header.value
                        )
                    })
                    .collect();
                let got = Received {
                    path: request.url().to_owned(),
                    headers,
                    body: std::io::read_to_string(request.as_reader()).unwrap(),
                };
                received.lock().unwrap().push(got.clone());
                let (status, body) = answer(&got);
                let _ = request.respond(Response::from_data(body).with_status_code(status));
            }
        });
        mock
    }

    /// What has arrived since the last call.
    pub fn take(&self) -> Vec<Received> {
        std::mem::take(&mut self.received.lock().unwrap())
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
