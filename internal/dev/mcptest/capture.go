package mcptest

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// NewCapture returns a capture that lasts as long as the test.
func NewCapture(t testing.TB) *capture.Store {
	t.Helper()
	store, err := capture.Create(filepath.Join(t.TempDir(), "test.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	return store
}

// Records returns the records of one kind, or all if kind is "".
func Records(t testing.TB, store *capture.Store, kind capture.Kind) []capture.Record {
	t.Helper()
	var records []capture.Record
	for position := range store.Len() {
		record, err := store.Record(position + 1)
		if err != nil {
			t.Fatal(err)
		}
		if kind == "" || record.Kind == kind {
			records = append(records, record)
		}
	}
	return records
}

// Messages returns the messages that went in one direction.
func Messages(t testing.TB, store *capture.Store, dir capture.Direction) []jsonrpc.Message {
	t.Helper()
	var all []jsonrpc.Message
	for _, record := range Records(t, store, capture.KindMessage) {
		if messages, _, err := jsonrpc.Parse(record.Raw); err == nil && record.Dir == dir {
			all = append(all, messages...)
		}
	}
	return all
}

// Faults returns every fault that the capture marks, a line each.
func Faults(t testing.TB, store *capture.Store) string {
	t.Helper()
	var faults strings.Builder
	for _, record := range Records(t, store, "") {
		if record.Fault != "" {
			faults.WriteString(record.Fault + "\n")
		}
	}
	return faults.String()
}

var officialDefinitions sync.Map

// Official returns a definition of the protocol's own JSON Schema. It skips the
// test if there is no copy of the schemas beside the checkout.
func Official(t testing.TB, revision schema.Revision, definition string) *schema.Validator {
	t.Helper()
	key := string(revision) + definition
	if known, ok := officialDefinitions.Load(key); ok {
		return known.(*schema.Validator)
	}
	text, err := os.ReadFile(filepath.Join(Root(), "..", "shared", "mcp-schema", string(revision), "schema.json"))
	if err != nil {
		t.Skip("the official schemas are absent")
	}
	document := rawjson.Members(text)
	section := "$defs"
	if !document.Has(section) {
		section = "definitions"
	}
	validator, err := schema.Compile(document.With("$ref", rawjson.Quote("#/"+section+"/"+definition)).Raw())
	if err != nil {
		t.Fatal(err)
	}
	officialDefinitions.Store(key, validator)
	return validator
}
