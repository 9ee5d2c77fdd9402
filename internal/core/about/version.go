package about

// Version is copied from FyneApp.toml by make build. Change it there.
const Version = "0.2.0"
