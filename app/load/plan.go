// Package load calls one tool many times, and measures how the server keeps up.
// Its memory does not grow with the number of calls.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"mcploupe/app/target"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/network"
	"mcploupe/internal/base/rawjson"
)

const (
	defaultCalls = 100
	// concurrencyForRate leaves room to keep to a rate while earlier calls are still open.
	concurrencyForRate = 100
	// maxConcurrency is as many as can each keep their HTTP connection.
	maxConcurrency = network.MaxIdlePerHost
	minRate        = 0.001
	maxRate        = 1_000_000
)

// Settings are a plan as the user typed it. An empty one has its default.
type Settings struct {
	Calls, Duration, Concurrency, Rate string
	MaxP95, MaxErrors                  string
}

// Plan is a load test that is ready to run.
type Plan struct {
	Tool      string
	Arguments rawjson.Value
	// Either Calls or Duration is set.
	Calls       int
	Duration    time.Duration
	Concurrency int
	// Rate is the calls to start each second. With 0, each call starts when another ends.
	Rate float64
	// MaxP95 is 0, and MaxErrors nil, where there is no gate.
	MaxP95    time.Duration
	MaxErrors *int
}

// SettingError is a setting that cannot be used.
type SettingError struct {
	// Flag is the setting's name on the command line, without the dashes.
	Flag string
	Err  error
}

func (e *SettingError) Error() string {
	return strings.ReplaceAll(e.Flag, "-", " ") + ": " + e.Err.Error()
}

type field struct {
	flag, text string
	parse      func(text string, plan *Plan) error
}

// fields returns the settings that are given.
func (s Settings) fields() []field {
	var given []field
	for _, one := range []field{
		{"calls", s.Calls, parseCalls},
		{"duration", s.Duration, parseDuration},
		{"concurrency", s.Concurrency, parseConcurrency},
		{"rate", s.Rate, parseRate},
		{"max-p95", s.MaxP95, parseMaxP95},
		{"max-errors", s.MaxErrors, parseMaxErrors},
	} {
		one.text = strings.TrimSpace(one.text)
		if one.text != "" {
			given = append(given, one)
		}
	}
	return given
}

// Plan checks the settings. Its error is a *SettingError.
func (s Settings) Plan(tool string, arguments rawjson.Value) (Plan, error) {
	plan := Plan{Tool: tool, Arguments: arguments}
	for _, one := range s.fields() {
		if err := one.parse(one.text, &plan); err != nil {
			return Plan{}, &SettingError{one.flag, err}
		}
	}
	if plan.Calls > 0 && plan.Duration > 0 {
		return Plan{}, &SettingError{"duration", errors.New("give a duration or a number of calls, not both")}
	}
	if plan.Duration == 0 {
		plan.Calls = cmp.Or(plan.Calls, defaultCalls)
	}
	if plan.Rate > 0 {
		plan.Concurrency = cmp.Or(plan.Concurrency, concurrencyForRate)
	}
	plan.Concurrency = cmp.Or(plan.Concurrency, 1)
	return plan, nil
}

// Command returns the command line that runs the same test, with the server's credentials masked.
func (s Settings) Command(server target.Target, plan Plan) string {
	words := []string{"load", plan.Tool}
	if len(rawjson.Members(plan.Arguments)) > 0 {
		words = append(words, "--args", string(rawjson.Compact(plan.Arguments)))
	}
	for _, one := range s.fields() {
		words = append(words, "--"+one.flag, one.text)
	}
	return server.CommandFor(words...)
}

func parseCalls(text string, plan *Plan) (err error) {
	plan.Calls, err = parseCount(text, 1, math.MaxInt32)
	return err
}

func parseDuration(text string, plan *Plan) (err error) {
	plan.Duration, err = human.ParseDuration(text)
	return err
}

func parseConcurrency(text string, plan *Plan) (err error) {
	plan.Concurrency, err = parseCount(text, 1, maxConcurrency)
	return err
}

func parseRate(text string, plan *Plan) error {
	rate, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(rate) || rate < minRate || rate > maxRate {
		return fmt.Errorf("%q is not a number of calls a second from %g to %d", text, minRate, maxRate)
	}
	plan.Rate = rate
	return nil
}

func parseMaxP95(text string, plan *Plan) (err error) {
	plan.MaxP95, err = human.ParseDuration(text)
	return err
}

func parseMaxErrors(text string, plan *Plan) error {
	count, err := parseCount(text, 0, math.MaxInt32)
	plan.MaxErrors = &count
	return err
}

func parseCount(text string, least, most int) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < least || count > most {
		return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
	}
	return count, nil
}
