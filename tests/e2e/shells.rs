//! Completion, asked for by real shells.

use noderoles_tests::User;

const LINE: &str = "oc-noderoles check --select compute-label/no-r";

fn completes(script: &str, shell: &str) {
    let user = User::default();
    user.write("script.ps1", script);
    user.does(&format!("{shell} script.ps1"))
        .says("compute-label/no-role")
        .never_says("no-compute-node");
}

#[test]
fn bash() {
    let script = format!(
        "source <(oc-noderoles completion bash); read -ra spec <<<\"$(complete -p oc-noderoles)\"
         COMP_WORDS=({LINE}) COMP_CWORD=3 COMP_TYPE=9; ${{spec[-2]}} oc-noderoles \"${{COMP_WORDS[3]}}\"; echo \"${{COMPREPLY[@]}}\""
    );
    completes(&script, "bash");
}

/// zsh shows candidates only on a terminal, so its two entry points are stood in for.
#[test]
fn zsh() {
    let script = format!(
        "compdef() {{ completer=$1 }}; _describe() {{ print -l ${{(P)${{@[(r)other|dirs]}}}} }}
         source <(oc-noderoles completion zsh); words=({LINE}) CURRENT=4; $completer"
    );
    completes(&script, "zsh -f");
}

#[test]
fn fish() {
    completes(
        &format!("oc-noderoles completion fish | source; complete -C '{LINE}'"),
        "fish --no-config",
    );
}

#[test]
fn powershell() {
    let script = format!(
        "oc-noderoles completion powershell | Out-String | Invoke-Expression
         (TabExpansion2 '{LINE}' {}).CompletionMatches.CompletionText",
        LINE.len()
    );
    completes(
        &script,
        "POWERSHELL_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 pwsh -NoProfile -File",
    );
}
