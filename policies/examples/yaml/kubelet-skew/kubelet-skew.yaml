# yaml-language-server: $schema=../../../../docs/policy.schema.json
apiVersion: noderoles/v1
kind: Policy
name: kubelet-skew
version: 1.0.0
summary: Kubelets keep up with the control plane

settings:
  minor-versions:
    type: integer
    default: 1
    summary: By how many minor versions a kubelet may be behind

rules:
  - id: behind
    summary: A kubelet is too far behind the control plane
    for: nodes
    with:
      masters: { for: nodes, selector: node-role.kubernetes.io/master }
    # A version reads v1.31.6. A node that is only starting has none yet.
    when: object.status.?nodeInfo.kubeletVersion.orValue('') != ''
    expect: >
      masters.all(master,
        int(master.status.nodeInfo.kubeletVersion.split('.')[1]) -
        int(object.status.nodeInfo.kubeletVersion.split('.')[1]) <= settings['minor-versions'])
    message: >
      Its kubelet is {{ object.status.nodeInfo.kubeletVersion }}, and the control plane runs
      {{ masters.map(master, master.status.nodeInfo.kubeletVersion).distinct().sort() }}.
    help: Unpause its pool, and let it update before the next upgrade.
