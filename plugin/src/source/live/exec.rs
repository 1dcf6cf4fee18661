//! Runs a kubeconfig's credential command. kube would run it three times, and quote its output in errors.

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use serde_json::{Value, json};
use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

/// Gives the user the token or the certificate that the command prints.
pub fn log_in(exec: &ExecConfig, user: &mut AuthInfo) -> Result<()> {
    let credential = credential_from(exec)?;
    let field = |name| {
        let text = credential["status"][name].as_str();
        text.filter(|text| !text.is_empty())
    };
    user.token = field("token").map(Into::into);
    if let Some(certificate) = field("clientCertificateData")
        && let Some(key) = field("clientKeyData")
    {
        user.client_certificate_data = Some(BASE64.encode(certificate));
        user.client_key_data = Some(BASE64.encode(key).into());
    } else if user.token.is_none() {
        bail!("the kubeconfig's credential command gave neither a token nor a certificate");
    }
    Ok(())
}

fn credential_from(exec: &ExecConfig) -> Result<Value> {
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
    let mut command = command_for(program);
    command.args(exec.args.iter().flatten());
    for variable in exec.env.iter().flatten() {
        if let Some(name) = variable.get("name") {
            command.env(name, variable.get("value").map_or("", String::as_str));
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

/// Cloud tools such as `az` are `.cmd` files there. kubectl finds those, and Rust by itself only an `.exe`.
#[cfg(windows)]
fn command_for(program: &str) -> Command {
    Command::new(which::which(program).unwrap_or_else(|_| program.into()))
}

#[cfg(not(windows))]
fn command_for(program: &str) -> Command {
    Command::new(program)
}
