//! An HTTP server on loopback that keeps what it receives.

use std::sync::{Arc, Mutex};
use tiny_http::{Request, Response, Server};

#[derive(Clone, Debug)]
pub struct Received {
    pub path: String,
    /// A line of `name: value` for each, with the name in lower case.
    pub headers: String,
    pub body: String,
}

impl Received {
    fn read(request: &mut Request) -> Self {
        let mut headers = String::new();
        for header in request.headers() {
            let name = header.field.to_string().to_lowercase();
            headers += &format!("{name}: {}\n", header.value);
        }
        Self {
            path: request.url().to_owned(),
            headers,
            body: std::io::read_to_string(request.as_reader()).unwrap(),
        }
    }
}

pub struct Mock {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
    server: Arc<Server>,
}

impl Mock {
    /// `answer` gives the status and the body of each response.
    pub fn new(mut answer: impl FnMut(&Received) -> (u16, Vec<u8>) + Send + 'static) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let received = Arc::new(Mutex::new(Vec::new()));
        let mock = Self {
            url: format!("http://{}", server.server_addr()),
            received: received.clone(),
            server: server.clone(),
        };
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let got = Received::read(&mut request);
                received.lock().unwrap().push(got.clone());
                let (status, body) = answer(&got);
                // The client may have given up by now.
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
