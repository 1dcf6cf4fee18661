#!/bin/sh
# Turns three workers into infra nodes, and moves the routers onto them.
INFRA=node-role.kubernetes.io/infra

# A pool that takes the workers' configs too, so that no node reboots on joining it.
oc apply -f - <<EOF
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: infra
spec:
  machineConfigSelector:
    matchExpressions:
    - {key: machineconfiguration.openshift.io/role, operator: In, values: [worker, infra]}
  nodeSelector:
    matchLabels: {$INFRA: ""}
EOF

oc get nodes -l "$INFRA"

oc patch ingresscontroller default -n openshift-ingress-operator --type merge --patch-file /dev/stdin <<EOF
spec:
  nodePlacement:
    nodeSelector:
      matchLabels: {$INFRA: ""}
    tolerations:
    - {key: $INFRA, value: reserved, effect: NoSchedule}
EOF

# Only now do the routers tolerate this.
oc label node worker-0 worker-1 worker-2 "$INFRA="
oc adm taint nodes -l "$INFRA" "$INFRA=reserved:NoSchedule"
