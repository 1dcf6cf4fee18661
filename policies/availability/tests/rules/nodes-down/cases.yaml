More than half are unreachable:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/worker-1: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/worker-2: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/master-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/worker-1: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/worker-2: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    expect: nothing

It counts the kubelets' requests that wait:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - with: { apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: { name: a }, spec: { signerName: kubernetes.io/kube-apiserver-client-kubelet }, status: {} }
      - with: { apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: { name: b }, spec: { signerName: kubernetes.io/kube-apiserver-client-kubelet }, status: { conditions: [{ type: Approved }] } }
      - with: { apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: { name: c }, spec: { signerName: kubernetes.io/kube-apiserver-client }, status: {} }
    expect: finding

A node that reboots for an update does not count:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/worker-1: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/worker-2: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/master-1: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/master-1: { metadata: { annotations: { machineconfiguration.openshift.io/state: Working } } } }
    expect: nothing

Some nodes of a cluster show nothing:
  - base: healthy/standard.yaml
    steps:
      - patch: { Node: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - without: Node/worker-0
    expect: not-run
