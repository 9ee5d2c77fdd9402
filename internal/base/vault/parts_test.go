package vault

import (
	"errors"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
)

func TestLongValuesAreKeptInParts(t *testing.T) {
	keyring.MockInit()
	for _, size := range []int{3*partSize + 1, 2 * partSize, partSize, 5, 0} {
		value := strings.Repeat("x", size)
		if !new(Vault).Set("key", value) || new(Vault).Get("key") != value {
			t.Errorf("a value of %d bytes did not come back", size)
		}
	}
	if _, err := keyring.Get(service, partKey("key", 1)); !errors.Is(err, keyring.ErrNotFound) {
		t.Errorf("a part was left behind: %v", err)
	}
}

func TestWhatTheKeyringRefusesStaysInMemory(t *testing.T) {
	keyring.MockInitWithError(errors.New("no keyring"))
	var v Vault
	if v.Set("key", "value") || v.Get("key") != "value" || !v.InMemory("key") {
		t.Error("the value is not in memory")
	}
}
