# yaml-language-server: $schema=../../../../docs/policy.schema.json
apiVersion: noderoles/v1
kind: Policy
name: infra-taint
version: 1.0.0
summary: Infra nodes run nothing but infrastructure

rules:
  - id: untainted
    severity: error
    for: nodes
    selector: node-role.kubernetes.io/infra
    expect: >
      has(object.spec.taints) &&
      object.spec.taints.exists(t, t.key == 'node-role.kubernetes.io/infra' && t.effect != 'PreferNoSchedule')
    message: Ordinary pods land on this infra node.
    help: Give the routers, the registry and monitoring a toleration first.
    fix:
      taint: node-role.kubernetes.io/infra=reserved:NoSchedule
