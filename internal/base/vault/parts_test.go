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

func TestARefusalDiffersFromNoKeyring(t *testing.T) {
	keyring.MockInit()
	var v Vault
	if err := v.Store("key", "value"); err != nil {
		t.Fatal(err)
	}
	keyring.MockInitWithError(errors.New("denied"))
	for value, want := range map[string]string{"": "refused to delete", "other": "refused to store"} {
		if err := v.Store("key", value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if err := new(Vault).Store("key", value); !errors.Is(err, ErrNoKeyring) {
			t.Errorf("with no keyring: got %v", err)
		}
	}
}

func TestAValuePastTheLimitStaysInMemory(t *testing.T) {
	keyring.MockInit()
	var v Vault
	if err := v.Store("key", strings.Repeat("x", maxValue)); err != nil {
		t.Fatal(err)
	}
	err := v.Store("key", strings.Repeat("x", maxValue+1))
	if err == nil || !strings.Contains(err.Error(), "limit of 128000") || !v.InMemory("key") || new(Vault).Get("key") != "" {
		t.Errorf("got %v", err)
	}
}
