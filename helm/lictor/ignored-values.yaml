# Keys of Kyverno's chart that have no effect here. The schema accepts them, with all that is below
# them, and setting one gives a notice with its `why`. There is none when the value, or its `enabled`,
# equals `as`, which is what Lictor does anyway. `*Controller` stands for each of the four.
"*Controller.crdWatcher": &crds {as: true, why: CRDs are always followed}
"*Controller.createSelfSignedCert": {as: false, why: the controller makes and renews its own certificate}
"*Controller.logging": {why: set features.logging or the controller's featuresOverride.logging}
"*Controller.metering.tlsKeyAlgorithm": {why: metrics are served over plain HTTP}
"*Controller.profiling": {as: false, why: pprof is for Go; start a flight recording through JAVA_TOOL_OPTIONS}
"*Controller.resyncPeriod": &resync {why: watches are listed again only when they expire}
admissionController.initContainer: {why: there is no init container}
apiVersionOverride.podDisruptionBudget: {as: policy/v1, why: every supported Kubernetes serves policy/v1}
config.updateRequestThreshold: {why: no number of UpdateRequests stops new ones}
crds.groups.reports: {why: there are no ephemeral reports}
crds.migration: {as: false, why: objects stored under old versions stay readable as they are}
crds.reportsServer: &server {as: false, why: lictor.reportStore takes the place of Kyverno's reports server}
features.admissionReports.backPressureThreshold: {why: there are no ephemeral reports to count}
features.configMapCaching: {as: true, why: ConfigMaps labelled cache.kyverno.io/enabled are always cached}
features.controllerRuntimeMetrics: {why: all metrics are on metering.port}
features.deferredLoading: {as: true, why: a context entry is always loaded on first use}
features.globalContext.maxGlobalContextEntries: {as: 0, why: every GlobalContextEntry is loaded}
global.crdWatcher: *crds
global.resyncPeriod: *resync
global.templating: {as: false, why: helm template renders the same manifests as helm install}
metricsConfig.metricsRefreshInterval: {why: a policy's series go with it}
reportsController.sanityChecks: {as: false, why: the controller waits for a CRD that is missing}
reportsServer: *server
test: {why: the chart has no test Pods; run lictor doctor}
upgrade.fromV2: {as: false, why: upgrade a release of Kyverno's chart v2 to its v3 first}
webhooksCleanup: {as: true, why: the webhooks always go with the release and need no Job}
