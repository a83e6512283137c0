image:
  # Where `make images ADDON=cloud-armor` pushed.
  registry: ""
  # The chart's appVersion if empty.
  tag: ""
imagePullSecrets: []

# The Google Cloud project that holds the policies. If empty, the key's own.
project: ""
# The Secret with the entry key.json, in the release's namespace.
keySecret: security-policy-operator-key
workloadIdentity:
  # Takes the place of the key, and needs `project`.
  enabled: false
  # The email of a Google service account to act as. If empty, grant the role to the Kubernetes one.
  serviceAccount: ""
# Replaces https://compute.googleapis.com/, as for Private Service Connect.
endpoint: ""
# How often each cloud policy is compared with its resource.
resyncSeconds: 60

# Only the replica that holds the Lease works.
replicas: 1
resources:
  requests: {cpu: 50m, memory: 192Mi}
  limits: {memory: 384Mi}
nodeSelector: {}
tolerations: []
