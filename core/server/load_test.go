package server

import "testing"

func TestLoadIsLimitedBySize(t *testing.T) {
	var open load
	for range 4 {
		if reached := open.add(maxOpenBytes / 4); reached != "" {
			t.Fatalf("within the limit: %s", reached)
		}
	}
	if reached := open.add(1); reached != "256 MiB of" {
		t.Errorf("past the limit: %q", reached)
	}
	open.remove(maxOpenBytes / 4)
	if reached := open.add(1); reached != "" {
		t.Errorf("after a message has ended: %s", reached)
	}
}
