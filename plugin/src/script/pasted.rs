//! What comes along when commands are copied from a manual or a terminal.

/// The line without a prompt such as `$ `, `[core@host ~]$ ` or `sh-5.1# `. A lone `#` starts a comment.
pub fn after_prompt(line: &str) -> Option<&str> {
    let prompt_end = if line.starts_with('[') {
        let close = line.find(']')?;
        line[..close].contains('@').then_some(close + 1)?
    } else {
        line.find(['$', '#', '%'])?
    };
    let (host, rest) = line.split_at(prompt_end);
    let is_host = host.starts_with('[')
        || host
            .chars()
            .all(|c| c.is_alphanumeric() || "@:~/._-".contains(c));
    let signs: &[char] = if host.is_empty() {
        &['$', '%']
    } else {
        &['$', '#']
    };
    let command = rest.strip_prefix(signs).filter(|_| is_host)?;
    (command.is_empty() || command.starts_with([' ', '\t', '\u{a0}'])).then(|| command.trim_start())
}

/// The line without the `> ` that a shell shows while a command goes on.
pub fn after_second_prompt(line: &str) -> Option<&str> {
    line.strip_prefix("> ").or((line == ">").then_some(""))
}

pub fn names_a_client(line: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || "|;&(`/$%".contains(c));
    words.any(is_client)
}

pub fn is_client(program: &str) -> bool {
    matches!(
        program.rsplit('/').next(),
        Some("oc" | "kubectl" | "oc.exe" | "kubectl.exe")
    )
}

/// The `<node_name>` or `<1>` with which this text starts.
pub fn placeholder(text: &str) -> Option<&str> {
    let end = text.find('>')?;
    let is_plain = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    (end > 1 && text[1..end].chars().all(is_plain)).then(|| &text[..=end])
}
