//! A scripted proxy in front of a real API server, for the faults that a real one will not produce on request.

use crate::{ApiServer, User};
use rustls::crypto::ring;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

pub trait Script: FnMut(&mut Request) -> Reply + Send + 'static {}

impl<T: FnMut(&mut Request) -> Reply + Send + 'static> Script for T {}

pub struct Request {
    pub method: String,
    pub path: String,
    headers: String,
    pub body: Vec<u8>,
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

    /// The values of one header.
    pub fn header(&self, name: &str) -> Vec<&str> {
        let headers = self
            .headers
            .lines()
            .filter_map(|line| line.split_once(": "));
        headers
            .filter_map(|(other, value)| other.eq_ignore_ascii_case(name).then_some(value))
            .collect()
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
pub fn start(server: &ApiServer, script: impl Script) -> String {
    listen(server.plain_port, None, script)
}

/// The same for any port. It speaks TLS if it is given the path of a `.crt` file with its `.key` beside it.
pub fn listen(upstream: u16, certificate: Option<&Path>, script: impl Script) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let tls = certificate.map(tls_config);
    let scheme = if tls.is_some() { "https" } else { "http" };
    let address = format!("{scheme}://{}", listener.local_addr().unwrap());
    let script = Arc::new(Mutex::new(script));
    let serve = move |client: TcpStream| {
        let Some(tls) = &tls else {
            return answer(client, upstream, &script);
        };
        let mut client = StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), client);
        answer(&mut client, upstream, &script)?;
        client.conn.send_close_notify();
        client.flush()
    };
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let serve = serve.clone();
            std::thread::spawn(move || serve(client));
        }
    });
    address
}

fn tls_config(certificate: &Path) -> Arc<ServerConfig> {
    let chain = CertificateDer::pem_file_iter(certificate).unwrap();
    let key = PrivateKeyDer::from_pem_file(certificate.with_extension("key")).unwrap();
    // As in the plugin: the provider that rustls prefers would add minutes of C to the build.
    #[allow(deprecated)]
    let builder = ServerConfig::builder_with_provider(ring::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let builder = builder.with_no_client_auth();
    let config = builder.with_single_cert(chain.flatten().collect(), key);
    config.unwrap().into()
}

fn answer(
    mut client: impl Read + Write,
    upstream: u16,
    script: &Mutex<impl Script>,
) -> io::Result<()> {
    let mut request = Request::read(&mut BufReader::new(&mut client), upstream)?;
    let reply = script.lock().unwrap()(&mut request);
    let Reply::Bytes(bytes) = reply else {
        return io::copy(&mut client, &mut io::sink()).map(drop);
    };
    let Some(first_break) = bytes.iter().position(|byte| *byte == b'\n') else {
        return client.write_all(&bytes);
    };
    let (status_line, rest) = bytes.split_at(first_break + 1);
    client.write_all(&[status_line, b"Connection: close\r\n", rest].concat())
}

/// Someone whose current context leads through the proxy. Their context `admin` goes straight to the server.
pub fn user(server: &ApiServer, script: impl Script) -> User {
    user_at(server, &start(server, script))
}

/// The same with TLS, so that the login is sent. The proxy shows the server's own certificate.
pub fn user_with_tls(server: &ApiServer, script: impl Script) -> User {
    let certificate = server.folder.join("apiserver.crt");
    user_at(
        server,
        &listen(server.plain_port, Some(&certificate), script),
    )
}

fn user_at(server: &ApiServer, address: &str) -> User {
    let (user, mut kubeconfig) = (server.user(), server.kubeconfig());
    let mut cluster = kubeconfig["clusters"][0].clone();
    cluster["name"] = "proxy".into();
    cluster["cluster"]["server"] = address.into();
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
