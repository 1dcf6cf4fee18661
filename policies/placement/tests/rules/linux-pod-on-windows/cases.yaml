A pod that tolerates everything is stuck on a Windows node:
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: agent, namespace: web, creationTimestamp: "2026-01-06T09:00:00Z" }
          spec: { nodeName: windows-0, tolerations: [{ operator: Exists }] }
          status: { phase: Pending }
    expect: finding

One that is meant for Windows is not:
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: iis, namespace: web }
          spec: { nodeName: windows-0, tolerations: [{ operator: Exists }], nodeSelector: { kubernetes.io/os: windows } }
          status: { phase: Pending }
    expect: nothing
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: iis, namespace: web }
          spec: { nodeName: windows-0, tolerations: [{ operator: Exists }], os: { name: windows } }
          status: { phase: Pending }
    expect: nothing
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: iis, namespace: web }
          spec: { nodeName: windows-0, tolerations: [{ operator: Exists }], runtimeClassName: windows }
          status: { phase: Pending }
    expect: nothing
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: iis, namespace: web }
          spec: { nodeName: windows-0, tolerations: [{ key: os, value: Windows }] }
          status: { phase: Pending }
    expect: nothing

Nor one that is new, runs, or is on Linux:
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: agent, namespace: web, creationTimestamp: "2026-01-06T09:55:00Z" }
          spec: { nodeName: windows-0, tolerations: [{ operator: Exists }] }
          status: { phase: Pending }
    expect: nothing
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: agent, namespace: web }
          spec: { nodeName: windows-0, tolerations: [{ operator: Exists }] }
          status: { phase: Running }
    expect: nothing
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: agent, namespace: web }
          spec: { nodeName: worker-0 }
          status: { phase: Pending }
    expect: nothing
