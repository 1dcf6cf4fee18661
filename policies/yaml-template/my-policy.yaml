# yaml-language-server: $schema=policy.schema.json
apiVersion: noderoles/v1
kind: Policy
name: my-policy
version: 0.1.0
summary: Every node has an owner

settings:
  default-team:
    type: text
    default: platform
    summary: The team that the fix gives a node to

rules:
  - id: no-team
    severity: warning
    summary: A node has no team label
    documentation: Alerts and costs are routed by the label `example.com/team`. A node without it is nobody's.
    for: nodes
    expect: >
      'example.com/team' in object.metadata.labels
    message: No team owns it, so its alerts reach nobody.
    help: Set the label example.com/team.
    fix:
      label: example.com/team={{ settings['default-team'] }}

columns:
  - name: team
    summary: The team that owns the node
    value: object.metadata.labels[?'example.com/team']
