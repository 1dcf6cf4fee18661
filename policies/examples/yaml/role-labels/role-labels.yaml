# yaml-language-server: $schema=../../../../docs/policy.schema.json
apiVersion: noderoles/v1
kind: Policy
name: role-labels
version: 1.0.0
summary: Each role carries its required labels

settings:
  required:
    type: object
    summary: For each role, the keys of the labels that its nodes must have
    default:
      infra: [example.com/cost-centre]
      worker: [example.com/team]

rules:
  - id: missing-label
    summary: A node lacks a label that its role requires
    for: nodes
    expect: >
      object.roles.all(role, settings.required[?role].orValue([]).all(key, key in object.metadata.labels))
    message: >
      As {{ object.roles }} it must have the label
      {{ object.roles.map(role, settings.required[?role].orValue([])).flatten().distinct()
           .filter(key, !(key in object.metadata.labels)) }}.

columns:
  - name: cost-centre
    summary: Who pays for the node
    value: object.metadata.labels[?'example.com/cost-centre']
