# Keeps reports in PostgreSQL, out of etcd. See docs/report-store.md.
lictor:
  reportStore:
    enabled: true
    # The chart starts a database. To use your own instead:
    # database:
    #   url: jdbc:postgresql://postgres.databases.svc:5432/reports
    #   secret: reports-login
