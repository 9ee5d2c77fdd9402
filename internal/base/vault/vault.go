// Package vault keeps credentials in the system keyring, or in memory where there is none.
package vault

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zalando/go-keyring"
)

// Vault is safe for concurrent use. The zero value uses the keyring.
type Vault struct {
	// MemoryOnly keeps every value in memory, and never uses the keyring.
	MemoryOnly bool

	mu sync.Mutex
	// memory holds the values that the keyring refused.
	memory map[string]string
}

const (
	service = "mcploupe"
	// A token can be too long for the keyrings of Windows and macOS, so values are stored in parts of this size.
	partSize = 2000
	maxParts = 64
)

// Get returns the value of a key, or "". It may wait for the user to unlock the keyring.
func (v *Vault) Get(key string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	value, known := v.memory[key]
	if !known && !v.MemoryOnly {
		value = read(key)
	}
	return value
}

// Set stores a value, or removes it if the value is "". It reports whether the keyring took the change.
func (v *Vault) Set(key, value string) (persisted bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.MemoryOnly {
		if err := write(key, value); err == nil {
			delete(v.memory, key)
			return true
		}
	}
	if v.memory == nil {
		v.memory = map[string]string{}
	}
	v.memory[key] = value
	return false
}

// InMemory reports whether the value of a key will be lost with this process.
func (v *Vault) InMemory(key string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.memory[key] != ""
}

func partKey(key string, index int) string {
	if index == 0 {
		return key
	}
	return key + " part " + strconv.Itoa(index+1)
}

func read(key string) string {
	var value strings.Builder
	for index := range maxParts {
		part, _ := keyring.Get(service, partKey(key, index)) // no keyring is the same as no entry
		value.WriteString(part)
		if len(part) != partSize {
			break
		}
	}
	return value.String()
}

// write leaves no older value behind, even where it fails.
func write(key, value string) error {
	if len(value) > partSize*maxParts {
		return errors.Join(keyring.ErrSetDataTooBig, deleteFrom(key, 0))
	}
	index := 0
	for part := range slices.Chunk([]byte(value), partSize) {
		if err := keyring.Set(service, partKey(key, index), string(part)); err != nil {
			return errors.Join(err, deleteFrom(key, 0))
		}
		index++
	}
	return deleteFrom(key, index)
}

func deleteFrom(key string, first int) error {
	for index := first; index < maxParts; index++ {
		err := keyring.Delete(service, partKey(key, index))
		if errors.Is(err, keyring.ErrNotFound) {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}
