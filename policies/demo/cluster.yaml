# The cluster that `--demo` checks: OpenShift 4.18 on AWS.
# Its default node selector has the value "true", as roles did in OpenShift 3, and matches no node.
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
spec:
  clusterID: 8dff8f83-094f-4833-bc91-9bc9df12283f
status:
  desired:
    version: 4.18.9
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec:
  platformSpec:
    type: AWS
status:
  controlPlaneTopology: HighlyAvailable
  infrastructureTopology: HighlyAvailable
  platformStatus:
    type: AWS
    aws:
      region: ap-northeast-1
---
apiVersion: config.openshift.io/v1
kind: Scheduler
metadata:
  name: cluster
spec:
  mastersSchedulable: false
  defaultNodeSelector: node-role.kubernetes.io/worker=true
---
apiVersion: operator.openshift.io/v1
kind: IngressController
metadata:
  name: default
  namespace: openshift-ingress-operator
spec:
  replicas: 2
---
apiVersion: v1
kind: Namespace
metadata:
  name: openshift-dns
  annotations:
    openshift.io/node-selector: ""
---
apiVersion: v1
kind: Namespace
metadata:
  name: openshift-ingress
  annotations:
    openshift.io/node-selector: ""
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
