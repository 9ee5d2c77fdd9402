package load

import (
	"context"
	"fmt"
	"slices"

	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/listing"
	"mcploupe/app/problem"
	"mcploupe/app/runs"
	"mcploupe/app/ui"
	"mcploupe/app/workspace"
)

// State is how far a session's latest run has come.
type State string

// The states.
const (
	Ready      State = "Ready"
	Connecting State = "Connecting"
	Running    State = "Running"
	Finished   State = "Finished"
	Stopped    State = "Stopped"
	Failed     State = "Failed"
)

// Session is the load test of one tool in the window. It belongs to the UI thread.
type Session struct {
	Item     *catalog.Item
	Settings Settings
	// Record puts every call in the capture, which then grows with their number.
	Record bool
	// OnChange is called whenever the fields below have changed.
	OnChange func()

	State  State
	Plan   Plan
	Report Report
	// Problem says why State is Failed.
	Problem *problem.Problem

	ui         *ui.Thread
	connection *connection.Connection
	cancel     context.CancelFunc
}

// NewSession returns a session that has not run yet.
func NewSession(thread *ui.Thread, conn *connection.Connection, item *catalog.Item) *Session {
	return &Session{Item: item, OnChange: func() {}, State: Ready, ui: thread, connection: conn}
}

// Active reports whether a run is under way.
func (s *Session) Active() bool { return s.State == Connecting || s.State == Running }

// NeedsConfirmation reports whether the tool may change things, so that the user must agree to repeat it.
func (s *Session) NeedsConfirmation() bool { return !slices.Contains(s.Item.Badges, listing.ReadOnly) }

// NextPlan checks the settings and the tool's current arguments.
func (s *Session) NextPlan() (Plan, error) {
	arguments, err := s.Item.ResolvedArguments()
	if err != nil {
		return Plan{}, fmt.Errorf("the tool's arguments cannot be sent: %w", err)
	}
	if err := runs.CheckNotMasked(workspace.Request{Name: s.Item.Key, Arguments: arguments}); err != nil {
		return Plan{}, err
	}
	return s.Settings.Plan(s.Item.Key, arguments)
}

// Command returns the command line for a plan from NextPlan, with credentials masked.
func (s *Session) Command(plan Plan) string {
	server := s.connection.Settings
	plan.Arguments = server.Secrets.Bytes(plan.Arguments)
	return s.Settings.Command(server.Target, plan)
}

// Gates judges the latest run, if it came to its end.
func (s *Session) Gates() []Gate {
	if s.State != Finished {
		return nil
	}
	return s.Plan.Gates(s.Report)
}

// Start runs a plan on a connection of its own, so that the flood stays out of the log and the history.
func (s *Session) Start(plan Plan) {
	if s.Active() {
		return
	}
	ctx, cancel := context.WithCancel(s.ui.Context())
	s.cancel = cancel
	s.Plan = plan
	s.Problem = nil
	s.show(Connecting, Report{})
	s.connection.WhenConnected(func() {
		link := s.connection.Link()
		record := s.Record
		s.ui.Go(func() {
			defer cancel()
			stopFollowing := context.AfterFunc(link.Context, cancel)
			defer stopFollowing()
			report, err := s.run(ctx, link, plan, record)
			failure := link.Explain(err)
			stopped := ctx.Err() != nil
			s.ui.Post(func() { s.end(report, failure, stopped) })
		})
	}, func(failure *problem.Problem) {
		s.end(Report{}, failure, ctx.Err() != nil)
		cancel()
	})
}

// run runs off the UI thread.
func (s *Session) run(ctx context.Context, link *connection.Link, plan Plan, record bool) (Report, error) {
	server, err := link.ConnectAnother(ctx, record)
	if err != nil {
		return Report{}, err
	}
	defer server.Close()
	// The list says whether the tool needs a task or headers. Without it, the calls show what is wrong.
	_, _ = server.ListTools(ctx)
	progress := func(report Report) { s.ui.Post(func() { s.show(Running, report) }) }
	progress(Report{})
	return Run(ctx, server, plan, progress)
}

// Stop ends the run, and keeps the figures so far.
func (s *Session) Stop() {
	if s.Active() {
		s.cancel()
	}
}

func (s *Session) end(report Report, failure *problem.Problem, stopped bool) {
	switch {
	case failure == nil:
		s.show(Finished, report)
	case stopped:
		s.show(Stopped, report)
	default:
		s.Problem = failure
		s.show(Failed, report)
	}
}

func (s *Session) show(state State, report Report) {
	s.State = state
	s.Report = report.Masked(s.connection.Settings.Secrets)
	s.OnChange()
}
