//! Turns a kubeconfig user into credentials that are ready to send.
//!
//! kube would run a credential command three times, quote its output in errors, and panic on a token that is no
//! valid header.

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

pub fn prepare(user: &mut AuthInfo) -> Result<()> {
    user.token.take_if(|token| token.expose_secret().is_empty());
    if let Some(path) = user.token_file.take().filter(|_| user.token.is_none()) {
        user.token = Some(
            std::fs::read_to_string(&path)
                .with_context(|| format!("cannot read the token file {path}"))?
                .into(),
        );
    }
    if let Some(exec) = user.exec.take().filter(|_| user.token.is_none()) {
        let status = &run(&exec)?["status"];
        let pem = |key: &str| {
            status[key]
                .as_str()
                .map(|pem| base64::engine::general_purpose::STANDARD.encode(pem))
        };
        user.token = status["token"].as_str().map(Into::into);
        if let (Some(certificate), Some(key)) = (pem("clientCertificateData"), pem("clientKeyData"))
        {
            (user.client_certificate_data, user.client_key_data) =
                (Some(certificate), Some(key.into()));
        } else {
            ensure!(
                user.token.is_some(),
                "the kubeconfig's credential command gave neither a token nor a certificate"
            );
        }
    }
    if let Some(token) = &mut user.token {
        *token = token.expose_secret().trim().into();
        ensure!(
            token
                .expose_secret()
                .bytes()
                .all(|byte| byte.is_ascii_graphic()),
            "the token holds characters that no token has"
        );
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
    let mut info = json!({"apiVersion": exec.api_version, "kind": "ExecCredential", "spec": {"interactive": interactive}});
    if let Some(cluster) = &exec.cluster {
        info["spec"]["cluster"] = serde_json::to_value(cluster)?;
    }
    let output = Command::new(program)
        .args(exec.args.iter().flatten())
        .envs(
            exec.env
                .iter()
                .flatten()
                .filter_map(|variable| variable.get("name").zip(variable.get("value"))),
        )
        .env("KUBERNETES_EXEC_INFO", info.to_string())
        .stdin(if interactive {
            Stdio::inherit()
        } else {
            Stdio::null()
        })
        .stderr(Stdio::inherit())
        .output();
    match output {
        Ok(output) if output.status.success() => serde_json::from_slice(&output.stdout)
            .ok()
            .with_context(|| {
                format!("the credential command `{program}` did not print an ExecCredential")
            }),
        Ok(output) => bail!(
            "the credential command `{program}` failed ({})",
            output.status
        ),
        Err(error) => {
            let hint = exec
                .install_hint
                .as_ref()
                .map(|hint| format!("\n{}", hint.trim_end()))
                .unwrap_or_default();
            bail!("cannot run the credential command `{program}`: {error}{hint}")
        }
    }
}
