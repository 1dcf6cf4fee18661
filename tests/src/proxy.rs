//! A scripted proxy in front of a real API server, for the faults that a real one will not produce on request.

use crate::{ApiServer, User};
use serde_json::json;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

pub struct Request {
    pub method: String,
    pub path: String,
    headers: String,
    body: Vec<u8>,
    upstream: u16,
}

pub enum Reply {
    /// Sent as it is, and then the connection is closed.
    Bytes(Vec<u8>),
    /// Nothing, until the client hangs up.
    Stall,
}

impl Reply {
    pub fn new(status: u16, headers: &str, body: &str) -> Self {
        let length = body.len();
        Self::Bytes(
            format!("HTTP/1.1 {status} \r\n{headers}Content-Length: {length}\r\n\r\n{body}")
                .into_bytes(),
        )
    }

    /// As the API server words an error.
    pub fn status(code: u16, headers: &str) -> Self {
        Self::new(
            code,
            headers,
            &json!({"kind": "Status", "code": code, "message": "scripted"}).to_string(),
        )
    }

    pub fn cut_short(self) -> Self {
        let Self::Bytes(bytes) = self else {
            return self;
        };
        Self::Bytes(bytes[..bytes.len() - 200].to_vec())
    }
}

impl Request {
    pub fn is_write(&self) -> bool {
        self.method == "PATCH" && !self.path.contains("dryRun")
    }

    pub fn forward(&self) -> Reply {
        let mut server = TcpStream::connect(("127.0.0.1", self.upstream)).unwrap();
        write!(
            server,
            "{} {} HTTP/1.1\r\n{}Connection: close\r\n\r\n",
            self.method, self.path, self.headers
        )
        .unwrap();
        server.write_all(&self.body).unwrap();
        let mut answer = Vec::new();
        server.read_to_end(&mut answer).unwrap();
        Reply::Bytes(answer)
    }

    fn read(client: &mut impl BufRead, upstream: u16) -> io::Result<Self> {
        let lines = client
            .lines()
            .take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
        let lines: Vec<String> = lines.collect::<io::Result<_>>()?;
        let (first, headers) = lines.split_first().ok_or(io::ErrorKind::UnexpectedEof)?;
        let length = headers.iter().find_map(|line| {
            line.to_lowercase()
                .strip_prefix("content-length: ")?
                .parse()
                .ok()
        });
        let mut body = vec![0; length.unwrap_or(0)];
        client.read_exact(&mut body)?;
        let words: Vec<&str> = first.split(' ').collect();
        let headers = headers.join("\r\n") + "\r\n";
        Ok(Self {
            method: words[0].into(),
            path: words[1].into(),
            headers,
            body,
            upstream,
        })
    }
}

/// Returns the proxy's address. The script gets one request at a time.
pub fn start(
    server: &ApiServer,
    script: impl FnMut(&mut Request) -> Reply + Send + 'static,
) -> String {
    let (listener, upstream) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.plain_port);
    let (address, script) = (
        format!("http://{}", listener.local_addr().unwrap()),
        Arc::new(Mutex::new(script)),
    );
    let serve = move |client: TcpStream| {
        let mut request = Request::read(&mut BufReader::new(&client), upstream)?;
        let reply = script.lock().unwrap()(&mut request);
        match reply {
            Reply::Bytes(bytes) => {
                let line_end = bytes
                    .iter()
                    .position(|byte| *byte == b'\n')
                    .map_or(0, |at| at + 1);
                let close: &[u8] = if line_end > 0 {
                    b"Connection: close\r\n"
                } else {
                    b""
                };
                (&client).write_all(&[&bytes[..line_end], close, &bytes[line_end..]].concat())
            }
            Reply::Stall => io::copy(&mut &client, &mut io::sink()).map(drop),
        }
    };
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let serve = serve.clone();
            std::thread::spawn(move || serve(client));
        }
    });
    address
}

/// Someone whose current context leads through the proxy. Their context `admin` goes straight to the server.
pub fn user(
    server: &ApiServer,
    script: impl FnMut(&mut Request) -> Reply + Send + 'static,
) -> User {
    let (user, mut kubeconfig) = (server.user(), server.kubeconfig());
    let cluster = json!({"name": "proxy", "cluster": {"server": start(server, script)}});
    let context = json!({"name": "proxy", "context": {"cluster": "proxy", "user": "admin"}});
    kubeconfig["clusters"].as_array_mut().unwrap().push(cluster);
    kubeconfig["contexts"].as_array_mut().unwrap().push(context);
    kubeconfig["current-context"] = "proxy".into();
    user.write(".kube/config", kubeconfig.to_string());
    user
}

/// A port that passes bytes to and from `upstream`, each way after `delay`. It also acts as an HTTP proxy, whose
/// tunnels all lead there. The receiver gets one message for each connection.
pub fn tunnel(upstream: u16, delay: Duration) -> (u16, mpsc::Receiver<()>) {
    let (listener, (opened, connections)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let port = listener.local_addr().unwrap().port();
    let serve = move |client: TcpStream| -> io::Result<()> {
        let mut reader = BufReader::new(client.try_clone()?);
        if reader.fill_buf()?.starts_with(b"CONNECT") {
            Request::read(&mut reader, upstream)?;
            (&client).write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        }
        let server = TcpStream::connect(("127.0.0.1", upstream))?;
        let answers = server.try_clone()?;
        std::thread::spawn(move || relay(answers, client, delay));
        relay(reader, server, delay)
    };
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            opened.send(()).ok();
            std::thread::spawn(move || serve(client));
        }
    });
    (port, connections)
}

fn relay(mut from: impl Read, mut to: TcpStream, delay: Duration) -> io::Result<()> {
    let (send, in_flight) = mpsc::channel::<(Instant, Vec<u8>)>();
    to.set_nodelay(true)?;
    std::thread::spawn(move || {
        for (due, bytes) in in_flight {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&bytes)?;
        }
        to.shutdown(std::net::Shutdown::Write)
    });
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = from.read(&mut buffer)? {
        send.send((Instant::now() + delay, buffer[..length].to_vec()))
            .ok();
    }
    Ok(())
}
