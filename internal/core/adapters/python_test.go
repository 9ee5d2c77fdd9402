package adapters_test

import (
	"path/filepath"
	"testing"

	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/internal/dev/tracetest"
)

var pythonExample = filepath.Join(mcptest.Root(), "examples", "tracing", "python", "server.py")

// pythonEnv keeps FastMCP from asking the network for a newer version, and Python from writing into the checkout.
func pythonEnv() []string {
	return []string{"FASTMCP_CHECK_FOR_UPDATES=off", "PYTHONDONTWRITEBYTECODE=1"}
}

func pythonServer(python string, args ...string) transport.Stdio {
	return transport.Stdio{Command: python, Args: args, Env: pythonEnv()}
}

func eachFastMCP(t *testing.T, test func(t *testing.T, python string)) {
	for _, environment := range []string{"fastmcp2", "fastmcp3"} {
		t.Run(environment, func(t *testing.T) { test(t, mcptest.Tool(t, environment+"/bin/python")) })
	}
}

func TestPythonExample(t *testing.T) {
	eachFastMCP(t, func(t *testing.T, python string) { tracetest.Run(t, pythonServer(python, pythonExample)) })
}
