apiVersion: v1
kind: ServiceAccount
metadata:
  name: lictor-cloud-armor
  namespace: {{ .Release.Namespace }}
  {{- with .Values.workloadIdentity.serviceAccount }}
  annotations:
    iam.gke.io/gcp-service-account: {{ quote . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lictor-cloud-armor
rules:
  - apiGroups: [cloudarmor.matsumo.dev]
    resources: [securitypolicies]
    verbs: [get, list, watch, patch]
  - apiGroups: [cloudarmor.matsumo.dev]
    resources: [securitypolicies/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lictor-cloud-armor
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: lictor-cloud-armor}
subjects:
  - {kind: ServiceAccount, name: lictor-cloud-armor, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lictor-cloud-armor
  namespace: {{ .Release.Namespace }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [lictor-cloud-armor]
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lictor-cloud-armor
  namespace: {{ .Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: lictor-cloud-armor}
subjects:
  - {kind: ServiceAccount, name: lictor-cloud-armor, namespace: {{ quote .Release.Namespace }}}
