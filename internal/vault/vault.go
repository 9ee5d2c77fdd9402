// Package vault keeps credentials in the system keyring, or in memory where there is none.
package vault

import (
	"errors"
	"sync"

	"github.com/zalando/go-keyring"
)

// Vault is safe for concurrent use. The zero value uses the keyring.
type Vault struct {
	// MemoryOnly leaves the keyring alone.
	MemoryOnly bool

	mu sync.Mutex
	// memory has what the keyring would not take.
	memory map[string]string
}

const service = "mcploupe"

// Get returns the value of a key, or "". It may wait for the user to unlock the keyring.
func (v *Vault) Get(key string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	value, known := v.memory[key]
	if !known && !v.MemoryOnly {
		value, _ = keyring.Get(service, key) // no keyring is the same as no entry
	}
	return value
}

// Set stores a value, or with "" forgets it. It reports whether that outlasts this process.
func (v *Vault) Set(key, value string) (lasting bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case v.MemoryOnly:
	case value == "":
		err := keyring.Delete(service, key)
		lasting = err == nil || errors.Is(err, keyring.ErrNotFound)
	default:
		lasting = keyring.Set(service, key, value) == nil
	}
	if v.memory == nil {
		v.memory = map[string]string{}
	}
	if v.memory[key] = value; lasting {
		delete(v.memory, key)
	}
	return lasting
}

// InMemory reports whether the value of a key will be lost with this process.
func (v *Vault) InMemory(key string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.memory[key] != ""
}
