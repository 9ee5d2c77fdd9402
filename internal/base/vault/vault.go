// Package vault keeps credentials in the system keyring, or in memory where there is none.
package vault

import (
	"errors"
	"fmt"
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
	// answered is set once the keyring has worked, which shows that there is one.
	answered bool
}

// ErrNoKeyring says that this computer has no keyring, so nothing was or will be stored in one.
var ErrNoKeyring = errors.New("there is no system keyring")

const (
	service = "mcploupe"
	// A token can be too long for the keyrings of Windows and macOS, so values are stored in parts of this size.
	partSize = 2000
	maxParts = 64
	maxValue = partSize * maxParts
)

// Get returns the value of a key, or "". It may wait for the user to unlock the keyring.
func (v *Vault) Get(key string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	value, known := v.memory[key]
	if !known && !v.MemoryOnly {
		value = v.read(key)
	}
	return value
}

// Set is Store for callers that only need to know whether the keyring took the change.
func (v *Vault) Set(key, value string) (persisted bool) { return v.Store(key, value) == nil }

// Store stores a value, or removes it if the value is "". After an error the change holds in memory only.
// The error is ErrNoKeyring, or else a refusal that the user should be told of.
func (v *Vault) Store(key, value string) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	err := ErrNoKeyring
	if !v.MemoryOnly {
		err = v.explain(write(key, value), key, value)
	}
	if err == nil {
		v.answered = true
		delete(v.memory, key)
		return nil
	}
	if v.memory == nil {
		v.memory = map[string]string{}
	}
	v.memory[key] = value
	return err
}

// explain tells a keyring that refused a write from one that does not exist.
func (v *Vault) explain(err error, key, value string) error {
	if err == nil {
		return nil
	}
	if !v.answered {
		v.read(key)
	}
	// The library has no error value for a keyring that the user left locked.
	locked := strings.Contains(err.Error(), "unlock")
	switch {
	case !v.answered && !locked:
		return ErrNoKeyring
	case value == "":
		return fmt.Errorf("the system keyring refused to delete the credentials, so they are still stored: %w", err)
	case len(value) > maxValue:
		return fmt.Errorf("the credentials are past the keyring's limit of %d bytes, so they last until you quit", maxValue)
	}
	return fmt.Errorf("the system keyring refused to store the credentials, so they last until you quit: %w", err)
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

func (v *Vault) read(key string) string {
	var value strings.Builder
	for index := range maxParts {
		part, err := keyring.Get(service, partKey(key, index)) // no keyring is the same as no entry
		v.answered = v.answered || err == nil || errors.Is(err, keyring.ErrNotFound)
		value.WriteString(part)
		if len(part) != partSize {
			break
		}
	}
	return value.String()
}

// write leaves no older value behind, even where it fails.
func write(key, value string) error {
	if len(value) > maxValue {
		return errors.Join(keyring.ErrSetDataTooBig, deleteFrom(key, 0))
	}
	index := 0
	for part := range slices.Chunk([]byte(value), partSize) {
		if err := keyring.Set(service, partKey(key, index), string(part)); err != nil {
			_ = deleteFrom(key, 0) // the first refusal is the one to report
			return err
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
