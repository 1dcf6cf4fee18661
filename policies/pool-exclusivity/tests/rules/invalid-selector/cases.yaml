An invalid selector is one finding:
  - base: healthy/infra-with-pool.yaml
    steps:
      - patch:
          MachineConfigPool/infra:
            spec: { nodeSelector: { matchExpressions: [{ key: a, operator: exists }] } }
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps:
      - patch:
          MachineConfigPool/infra:
            spec: { nodeSelector: { matchExpressions: [{ key: a, operator: DoesNotExist }] } }
    expect: nothing

A placeholder is allowed in files:
  - base: healthy/infra-with-pool.yaml
    steps:
      - patch:
          MachineConfigPool/infra:
            spec: { nodeSelector: { matchExpressions: [{ key: a, operator: "{{ .operator }}" }] } }
    expect: nothing
