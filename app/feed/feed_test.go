package feed

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/app/apptest"
	"mcploupe/app/catalog"
	"mcploupe/app/runs"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

// watch returns the updates as lines, after a number of occurrences or the end of the subscription.
func watch(t *testing.T, server *client.Client, asked Subscription, count int) (string, rawjson.Value, error) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var lines []string
	cursor, err := Watch(ctx, server, asked, func(update Update) {
		_, data := Summary(update.Occurrence)
		lines = append(lines, update.Status+update.Warning+data)
		if update.Occurrence != nil {
			count--
		}
		if count == 0 {
			stop()
		}
	})
	return strings.Join(lines, "\n"), cursor, err
}

func TestPushAndPollAgainstTheOfficialSDK(t *testing.T) {
	const timeout = 2 * time.Second
	for name, start := range map[string]func(*testing.T) transport.Transport{
		"stdio": func(t *testing.T) transport.Transport { return mcptest.SkillsAndEvents(t) },
		"HTTP":  func(t *testing.T) transport.Transport { return mcptest.SkillsAndEventsHTTP(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			info := schema.Implementation{Name: "test", Version: "1"}
			server := mcptest.Must(client.New(info, start(t), client.WithRequestTimeout(timeout)))
			t.Cleanup(server.Close)
			if err := server.Connect(t.Context()); err != nil {
				t.Fatal(err)
			}

			// The server sends one every 50 ms, so this stream outlasts the timeout.
			text, _, err := watch(t, server, Subscription{Name: "tick", Mode: Push}, 50)
			mcptest.Equal(t, "error", err, nil)
			mcptest.Contains(t, text, "Subscribed by push.\n{\"n\":1}\n{\"n\":2}", `{"n":50}`)

			resumed := Subscription{Name: "tick", Mode: Poll, Arguments: rawjson.Value(`{"step":2}`), Cursor: rawjson.Quote("1")}
			text, cursor, _ := watch(t, server, resumed, 2)
			mcptest.Equal(t, "polled", text, "Subscribed by poll, every 1s.\n{\"n\":3}\n{\"n\":5}")
			mcptest.Equal(t, "cursor", string(cursor), `"5"`)

			text, cursor, err = watch(t, server, Subscription{Name: "troubled", Mode: Push}, -1)
			mcptest.Contains(t, text, missedEvents, `{"n":1}`, "stays open", "upstream is down")
			mcptest.Contains(t, err.Error(), "The server ended the subscription", "access was revoked")
			mcptest.Equal(t, "cursor", string(cursor), `"1"`)

			text, _, _ = watch(t, server, Subscription{Name: "troubled", Mode: Poll, Cursor: rawjson.Quote("0")}, 1)
			mcptest.Contains(t, text, missedEvents)
		})
	}
}

func TestThePollIntervalIsTheServersWithinBounds(t *testing.T) {
	for result, want := range map[string]time.Duration{
		`{"nextPollMs":2500}`: 2500 * time.Millisecond, `{"nextPollMs":0}`: minPollInterval, `{"nextPollMs":1e30}`: maxInterval,
		`{}`: defaultPollInterval, `{"nextPollMs":null}`: defaultPollInterval, `{"nextPollMs":"soon"}`: defaultPollInterval,
	} {
		mcptest.Equal(t, result, pollInterval(rawjson.Members([]byte(result))), want)
	}
}

func TestASlowReaderIsToldWhatItMissed(t *testing.T) {
	in := &inbox{arrived: make(chan struct{}, 1)}
	large := rawjson.Quote(strings.Repeat("x", maxWaitingBytes/2))
	for range 5 {
		in.add(schema.NotifyEvent, large)
	}
	var updates []Update
	s := &stream{watcher: &watcher{report: func(update Update) { updates = append(updates, update) }}}
	s.drain(in)
	mcptest.Equal(t, "updates", len(updates), 3)
	mcptest.Contains(t, updates[2].Warning, "Events were missed: 3 notifications")
}

func TestAFeedKeepsOnlyItsNewestRows(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	feed := &Feed{ui: f.UI, connection: f.Connection(mcptest.Stdio(mcptest.Behaviour{}))}
	for range maxRows + 5 {
		feed.add(Update{Occurrence: rawjson.Value(`{"data":{}}`)})
	}
	history, _ := feed.HistorySince(0)
	mcptest.DeepEqual(t, "rows, dropped, all", []int{len(history.Rows), history.Dropped, history.Occurrences}, []int{maxRows, 5, maxRows + 5})
	mcptest.Equal(t, "fault", history.Rows[0].Fault, "The occurrence has no eventId.")

	feed.add(Update{Occurrence: rawjson.Quote(strings.Repeat("x", maxRowBytes))})
	history, _ = feed.HistorySince(0)
	mcptest.Equal(t, "rows beside a huge one", len(history.Rows), 1)
}

func TestAStreamWarnsWhenHeartbeatsStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		warnings := make(chan string, 10)
		report := func(update Update) {
			if update.Warning != "" {
				warnings <- update.Warning
			}
		}
		s := &stream{watcher: &watcher{report: report}}
		in := &inbox{arrived: make(chan struct{}, 1)}
		ended := make(chan error)
		defer close(ended)
		go func() { _ = s.follow(in, ended, func() {}) }()

		in.add(schema.NotifyEventsActive, []byte(`{"heartbeatMs":10000}`))
		time.Sleep(19 * time.Second)
		in.add(schema.NotifyEventsHeartbeat, []byte(`{}`))
		lastHeartbeat := time.Now()
		mcptest.Contains(t, <-warnings, "No heartbeat for 20s")
		mcptest.Equal(t, "silence before the warning", time.Since(lastHeartbeat), 20*time.Second)
	})
}

func TestAFeedEndsWhenItsEventLeavesTheList(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	process := mcptest.SkillsAndEvents(t)
	server := apptest.Target(process)
	server.Args = process.Args
	conn := f.ConnectionTo(f.Store.FindOrAdd(server))
	events := catalog.NewSet(f.UI, conn, runs.NewRunner(f.UI, conn)).Events
	feeds := NewSet(f.UI, conn, events)
	f.Connect(conn)
	events.Open()
	f.Until("the list", func() bool { return events.Loaded })
	tick := events.Find("tick")
	feeds.Subscribe(tick)
	// This stands for a subscription to an event that an earlier list had.
	unlisted := &Feed{ui: f.UI, connection: conn}
	feeds.feeds["gone"] = unlisted
	unlisted.subscribe(Subscription{Name: "tick", Mode: Push})

	events.Refresh()
	f.Until("the end of the unlisted feed", func() bool { return !unlisted.Running() })
	mcptest.Equal(t, "the listed feed runs", feeds.Running(tick), true)
	mcptest.Equal(t, "feeds kept", len(feeds.feeds), 1)
}
