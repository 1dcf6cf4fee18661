apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: dns-default
  namespace: openshift-dns
spec:
  selector:
    matchLabels:
      app: dns-default
  template:
    metadata:
      labels:
        app: dns-default
    spec:
      nodeSelector:
        kubernetes.io/os: linux
      containers:
      - {name: dns-default, image: registry.example.com/dns-default}
