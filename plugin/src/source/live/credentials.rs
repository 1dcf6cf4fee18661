//! Turns a kubeconfig user into credentials that are ready to send.
//!
//! kube would run a credential command three times, quote its output in errors, and panic on a token that is no
//! valid header.

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

pub fn prepare(user: &mut AuthInfo) -> Result<()> {
    user.token.take_if(|token| token.expose_secret().is_empty());
    // Both are taken out even if they are not used, so that kube does not use them either.
    let token_file = user.token_file.take();
    let exec = user.exec.take();
    if user.token.is_none()
        && let Some(path) = token_file
    {
        let token = std::fs::read_to_string(&path)
            .with_context(|| format!("cannot read the token file {path}"))?;
        user.token = Some(token.into());
    }
    if user.token.is_none()
        && let Some(exec) = exec
    {
        let credential = run(&exec)?;
        use_exec_status(user, &credential["status"])?;
    }
    if let Some(token) = &mut user.token {
        let trimmed = token.expose_secret().trim();
        ensure!(
            trimmed.bytes().all(|byte| byte.is_ascii_graphic()),
            "the token holds characters that no token has"
        );
        *token = trimmed.into();
    }
    Ok(())
}

fn use_exec_status(user: &mut AuthInfo, status: &Value) -> Result<()> {
    user.token = status["token"].as_str().map(Into::into);
    if let Some(certificate) = status["clientCertificateData"].as_str()
        && let Some(key) = status["clientKeyData"].as_str()
    {
        user.client_certificate_data = Some(BASE64.encode(certificate));
        user.client_key_data = Some(BASE64.encode(key).into());
    } else if user.token.is_none() {
        bail!("the kubeconfig's credential command gave neither a token nor a certificate");
    }
    Ok(())
}

fn run(exec: &ExecConfig) -> Result<Value> {
    let program = exec
        .command
        .as_deref()
        .context("the kubeconfig's `exec` names no command")?;
    let interactive =
        exec.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    ensure!(
        interactive || exec.interactive_mode != Some(ExecInteractiveMode::Always),
        "the credential command `{program}` needs a terminal"
    );
    let mut info = json!({
        "apiVersion": exec.api_version,
        "kind": "ExecCredential",
        "spec": {"interactive": interactive},
    });
    if let Some(cluster) = &exec.cluster {
        info["spec"]["cluster"] = serde_json::to_value(cluster)?;
    }
    let mut command = Command::new(program);
    command.args(exec.args.iter().flatten());
    for variable in exec.env.iter().flatten() {
        if let (Some(name), Some(value)) = (variable.get("name"), variable.get("value")) {
            command.env(name, value);
        }
    }
    command.env("KUBERNETES_EXEC_INFO", info.to_string());
    let stdin = if interactive {
        Stdio::inherit()
    } else {
        Stdio::null()
    };
    command.stdin(stdin).stderr(Stdio::inherit());
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => {
            let hint = match &exec.install_hint {
                Some(hint) => format!("\n{}", hint.trim_end()),
                None => String::new(),
            };
            bail!("cannot run the credential command `{program}`: {error}{hint}")
        }
    };
    ensure!(
        output.status.success(),
        "the credential command `{program}` failed ({})",
        output.status
    );
    // The parser's error is left out, as it may quote a credential.
    let Ok(credential) = serde_json::from_slice(&output.stdout) else {
        bail!("the credential command `{program}` did not print an ExecCredential");
    };
    Ok(credential)
}
