package views

import (
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

func loadTestOf(t *testing.T, tool string) *user {
	u := connected(t, mcptest.Behaviour{})
	u.jump(tool)
	u.press("Load test")
	return u
}

func TestLoadTestRecordsNothingUnlessAsked(t *testing.T) {
	u := loadTestOf(t, "echo")
	recordedCalls := func() (calls int) {
		for _, message := range mcptest.Messages(t, u.app.Entries[0].Store, capture.ToServer) {
			if message.Method == schema.MethodCallTool {
				calls++
			}
		}
		return calls
	}
	u.write("25")
	u.press("Start")
	u.sees("Finished", "25", "p95", "Time since the start")
	mcptest.Equal(t, "recorded calls", recordedCalls(), 0)

	u.press("Record every call in the event log")
	u.press("Start")
	u.sees("Finished")
	mcptest.Equal(t, "recorded calls", recordedCalls(), 25)

	u.press("Copy command")
	mcptest.Contains(t, fyne.CurrentApp().Clipboard().Content(), "mcploupe load echo --calls 25 ")
}

func TestLoadTestAsksFirstAndListsErrors(t *testing.T) {
	u := loadTestOf(t, "fail")
	u.press("Start")
	u.sees("Call fail 100 times?", "not marked read-only")
	u.press("Cancel")
	u.sees("Ready")
	u.press("Start")
	u.press("Start load test")
	u.sees("Finished", "100 × tool error: no such customer")
}

func TestLoadTestStops(t *testing.T) {
	u := loadTestOf(t, "hang")
	u.press("Start")
	u.press("Start load test")
	u.sees("Running")
	u.press("Stop")
	u.sees("Stopped")
}

func TestLoadTestExplainsFailures(t *testing.T) {
	u := loadTestOf(t, "exit")
	u.press("Start")
	u.press("Start load test")
	u.sees("Failed", "The server exited during tools/call exit", "ledger is locked")
}

func TestLoadTestRefusesBadSettings(t *testing.T) {
	u := loadTestOf(t, "echo")
	u.write("many")
	u.press("Start")
	u.sees(`"many" is not a whole number`)
}
