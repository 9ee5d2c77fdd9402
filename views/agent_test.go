package views

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestConfigurationForACodingAgent(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.jump("Debug with a coding agent")
	u.sees("Give a coding agent the debugger", `-debugger"`, `"mcp"`)
}
