# Ten rules of the usual sorts. Each looks at every node, or at every Machine.
apiVersion: noderoles/v1
kind: Policy
name: ten
settings:
  label: { type: text, default: kubernetes.io/os }
  required: { type: object, default: { worker: [kubernetes.io/os, kubernetes.io/arch] } }
rules:
  - id: taint
    for: nodes
    expect: object.spec.?taints.orValue([]).all(t, t.effect != 'NoExecute')
    message: It evicts pods.
  - id: label
    for: nodes
    expect: settings.label in object.metadata.labels
    message: This {{ object.roles }} node lacks a label.
    fix: { label: "{{ settings.label }}=platform" }
  - id: role-labels
    for: nodes
    expect: object.roles.all(role, settings.required[?role].orValue([]).all(key, key in object.metadata.labels))
    message: It lacks a label of its role.
  - id: label-domains
    for: nodes
    expect: object.metadata.labels.all(key, !key.startsWith('example.org/'))
    message: It has a label of the old domain.
  - id: name
    for: nodes
    expect: object.metadata.name.matches('^[a-z][a-z0-9.-]*$')
    message: Its name is odd.
  - id: ready
    for: nodes
    expect: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
    message: It is not ready.
  - id: kubelet-skew
    for: nodes
    with:
      masters: { for: nodes, selector: node-role.kubernetes.io/master }
    expect: >
      masters.all(master,
        int(master.status.nodeInfo.kubeletVersion.split('.')[1]) -
        int(object.status.nodeInfo.kubeletVersion.split('.')[1]) <= 1)
    message: Its kubelet is behind.
  - id: machine
    for: nodes
    with:
      machines: { for: machines, by: status.nodeRef.name }
    expect: object.metadata.name in machines && machines[object.metadata.name].all(m, m.status.phase == 'Running')
    message: It has no running Machine.
  - id: zones
    for: nodes
    when: has(object.zone)
    expectAll: size(objects.map(n, n.zone).distinct()) >= 3
    message: There are too few zones.
  - id: machine-phase
    for: machines
    expect: object.status.phase != 'Failed'
    message: It has failed.
