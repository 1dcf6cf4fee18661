A master gets the control-plane label back:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: &unlabelled { master-1: node-role.kubernetes.io/control-plane- }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
    expect: nothing

The label is expected from 4.12, whose kubelet is 1.25:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: *unlabelled
      - without: ClusterVersion
      - patch:
          Node: { status: { nodeInfo: { kubeletVersion: v1.25.4 } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - label: *unlabelled
      - without: ClusterVersion
      - patch:
          Node: { status: { nodeInfo: { kubeletVersion: v1.24.6 } } }
    expect: not-run
