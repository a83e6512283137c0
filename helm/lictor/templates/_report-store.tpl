{{- define "lictor.store.name" -}}
{{ include "kyverno.name" . }}-report-store
{{- end }}

{{- define "lictor.store.databaseName" -}}
{{ include "kyverno.name" . }}-report-database
{{- end }}

{{/* The Secret with the database's `username` and `password`. */}}
{{- define "lictor.store.login" -}}
{{ .Values.lictor.reportStore.database.secret | default (include "lictor.store.databaseName" .) }}
{{- end }}

{{/* Where a Pod of the store or its database may run, and how it pulls. Takes (list ROOT VALUES). */}}
{{- define "lictor.store.scheduling" -}}
{{- $root := first . }}
{{- $values := last . }}
{{- $global := $root.Values.global }}
{{- $pullSecrets := $global.imagePullSecrets | default list }}
{{- range include "lictor.registries.secrets" $root | fromYamlArray }}
{{- $pullSecrets = append $pullSecrets (dict "name" .) }}
{{- end }}
{{- include "lictor.present" (dict
  "imagePullSecrets" $pullSecrets
  "nodeSelector" ($values.nodeSelector | default $global.nodeSelector)
  "priorityClassName" $global.priorityClassName
  "securityContext" $values.podSecurityContext
  "tolerations" ($values.tolerations | default $global.tolerations)) | trim }}
{{- end }}

{{- define "lictor.store.podSpec" -}}
{{- $store := .Values.lictor.reportStore }}
{{- $name := include "lictor.store.name" . }}
{{- $registry := $store.image.registry | default .Values.global.image.registry | default $store.image.defaultRegistry }}
{{- $url := $store.database.url | default (printf "jdbc:postgresql://%s.%s.svc:5432/postgres" (include "lictor.store.databaseName" .) (include "kyverno.namespace" .)) -}}
serviceAccountName: {{ $name }}
automountServiceAccountToken: true
{{ include "lictor.store.scheduling" (list . $store) }}
affinity:
  podAntiAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {app.kubernetes.io/component: report-store}
containers:
  - name: store
    image: {{ printf "%s:%s" (list $registry $store.image.repository | compact | join "/") ($store.image.tag | default .Chart.AppVersion | toString) | quote }}
    imagePullPolicy: {{ $store.image.pullPolicy }}
    args:
      - --history={{ $store.history }}
      - --loggingFormat={{ .Values.features.logging.format }}
      - --openreportsEnabled={{ .Values.openreports.enabled }}
      - --ownerRole={{ include "kyverno.fullname" . }}:report-store
      - --servicePort={{ $store.service.port }}
      - --trendInterval={{ $store.trend.interval }}
      - --trendRetention={{ $store.trend.retention }}
      - --v={{ .Values.features.logging.verbosity }}
    env:
      - {name: KYVERNO_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
      - {name: KYVERNO_POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      - {name: KYVERNO_SVC, value: {{ $name }}}
      - {name: METRICS_CONFIG, value: {{ include "kyverno.config.metricsConfigMapName" . | quote }}}
      - {name: LICTOR_BIND_ADDRESS, value: 0.0.0.0}
      - {name: LICTOR_HTTPS_PORT, value: "9443"}
      - {name: LICTOR_METRICS_PORT, value: "8000"}
      - {name: LICTOR_DATABASE_URL, value: {{ $url | quote }}}
      - {name: LICTOR_DATABASE_USER, valueFrom: {secretKeyRef: {name: {{ include "lictor.store.login" . | quote }}, key: username}}}
      - {name: LICTOR_DATABASE_PASSWORD, valueFrom: {secretKeyRef: {name: {{ include "lictor.store.login" . | quote }}, key: password}}}
      {{- with .Values.global.extraEnvVars }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
    ports:
      - {name: https, containerPort: 9443, protocol: TCP}
      - {name: metrics-port, containerPort: 8000, protocol: TCP}
    {{- include "lictor.present" (pick $store "resources" "securityContext") | trim | nindent 4 }}
    startupProbe:
      httpGet: {path: /health/liveness, port: https, scheme: HTTPS}
      periodSeconds: 1
      timeoutSeconds: 5
      failureThreshold: 240
    livenessProbe:
      httpGet: {path: /health/liveness, port: https, scheme: HTTPS}
      periodSeconds: 30
      timeoutSeconds: 10
    readinessProbe:
      httpGet: {path: /health/readiness, port: https, scheme: HTTPS}
      periodSeconds: 2
      timeoutSeconds: 5
      failureThreshold: 6
    volumeMounts:
      - {name: tmp, mountPath: /tmp}
      {{- if $store.database.caSecret }}
      - {name: database-ca, mountPath: /etc/lictor/database, readOnly: true}
      {{- end }}
volumes:
  - name: tmp
    emptyDir: {}
  {{- with $store.database.caSecret }}
  - name: database-ca
    secret: {secretName: {{ . | quote }}}
  {{- end }}
{{- end }}

{{/* A hook that has the running store move its reports to etcd. Takes (list ROOT HOOK STORE-POD-SPEC). */}}
{{- define "lictor.store.moveBack" -}}
{{- $root := first . }}
{{- $pod := omit (last .) "affinity" }}
{{- $identity := dict "root" $root "component" "report-store-move-back" }}
{{- $container := pick (first $pod.containers) "name" "image" "imagePullPolicy" "resources" "securityContext" "volumeMounts" }}
{{- $variables := list }}
{{- range (first $pod.containers).env }}
{{- if not (hasPrefix "LICTOR_DATABASE_" .name) }}
{{- $variables = append $variables . }}
{{- end }}
{{- end }}
{{- $container = merge (dict "args" (list "--moveBack") "env" $variables) $container }}
---
apiVersion: batch/v1
kind: Job
{{ include "lictor.metadata" (merge (dict
  "name" (print (include "lictor.store.name" $root) "-move-back")
  "annotations" (dict "helm.sh/hook" (index . 1) "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded")) $identity) }}
spec:
  template:
    metadata:
      labels:
        {{- include "lictor.labels" $identity | nindent 8 }}
    spec:
      {{- merge (dict "restartPolicy" "OnFailure" "containers" (list $container)) $pod | toYaml | nindent 6 }}
{{- end }}

{{- define "lictor.store.rbac" -}}
{{- $name := include "lictor.store.name" . }}
{{- $namespace := include "kyverno.namespace" . }}
{{- $role := print (include "kyverno.fullname" .) ":report-store" }}
{{- $identity := dict "root" . "component" "report-store" }}
{{- $subject := merge (dict "account" $name) $identity }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "lictor.metadata" (merge (dict "name" $name) $identity) }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "lictor.metadata" (merge (dict "name" $role "clusterScoped" true) $identity) }}
rules:
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames: [v1alpha2.wgpolicyk8s.io, v1alpha1.openreports.io, v1.reports.lictor.dev]
    verbs: [get, list, watch, create, update, patch, delete]
  # The owner of those.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [{{ $role | quote }}]
    verbs: [get]
  # The rest is for moving reports from and to etcd.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [policyreports.wgpolicyk8s.io, clusterpolicyreports.wgpolicyk8s.io, reports.openreports.io, clusterreports.openreports.io]
    verbs: [get, update]
  - apiGroups: [wgpolicyk8s.io, openreports.io]
    resources: [policyreports, clusterpolicyreports, reports, clusterreports]
    verbs: [get, list, create, patch, delete]
{{ include "lictor.binding" (list $subject "ClusterRole" $role $role) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "lictor.metadata" (merge (dict "name" $role) $identity) }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ $name }}.{{ $namespace }}.svc.kyverno-tls-ca, {{ $name }}.{{ $namespace }}.svc.kyverno-tls-pair]
    verbs: [get, list, watch, update]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ $name }}]
    verbs: [get, list, watch, patch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ include "kyverno.config.metricsConfigMapName" . | quote }}]
    verbs: [get]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name }}]
    verbs: [get, update, patch]
{{ include "lictor.binding" (list $subject "Role" $role $role) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "lictor.metadata" (merge (dict "name" $role "namespace" "kube-system") $identity) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $namespace | quote }}}
{{- if .Values.rbac.roles.aggregate.view }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "lictor.metadata" (dict
  "root" .
  "component" "rbac"
  "clusterScoped" true
  "name" (print (include "kyverno.fullname" .) ":rbac:view:reporttrends")
  "labels" (dict "rbac.authorization.k8s.io/aggregate-to-view" "true")) }}
rules:
  - apiGroups: [reports.lictor.dev]
    resources: [reporttrends]
    verbs: [get, list]
{{- end }}
{{- end }}
