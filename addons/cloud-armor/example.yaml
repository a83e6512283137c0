apiVersion: cloudarmor.matsumo.dev/v1beta1
kind: SecurityPolicy
metadata:
  name: shop
spec:
  name: shop
  description: Only the office and our own Nodes
  defaultAction: deny(403)
  rules:
    - action: allow
      description: The office
      priority: 1000
      srcIpRanges: [192.0.2.0/24, "2001:db8::/32"]
    - action: allow
      description: The Nodes
      priority: 2000
      nodePoolSelectors:
        - {key: cloud.google.com/gke-nodepool, value: default-pool}
