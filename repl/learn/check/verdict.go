package check

// A Result is how a scenario went.
type Result string

// The results. A scenario that is not required gives a warning where another would fail.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Warning Result = "warning"
	Skipped Result = "skipped"
)

// A Cause is a kind of mistake.
type Cause string

// The causes.
const (
	NoConnection    Cause = "no_connection"
	NotServed       Cause = "not_served"
	AllAtOnce       Cause = "all_at_once"
	ForeignCursor   Cause = "foreign_cursor"
	MadeUpCursor    Cause = "made_up_cursor"
	EndlessLoop     Cause = "endless_loop"
	NoExit          Cause = "no_exit"
	PastLimit       Cause = "past_limit"
	CrossSlot       Cause = "cross_slot"
	Crash           Cause = "crash"
	NoScan          Cause = "no_scan"
	WrongFilter     Cause = "wrong_filter"
	UnescapedPrefix Cause = "unescaped_prefix"
	WrongDelete     Cause = "wrong_delete"
	WrongOutput     Cause = "wrong_output"
	EarlyStop       Cause = "early_stop"
	MissedNode      Cause = "missed_node"
	StaleCursor     Cause = "stale_cursor"
	CountedTwice    Cause = "counted_twice"
	WrongCount      Cause = "wrong_count"
	PrefixedTwice   Cause = "prefixed_twice"
	Unhandled       Cause = "unhandled"
)

// A Verdict is the result of one scenario, with the program's first mistake in it.
type Verdict struct {
	Name     string `json:"name"`
	Required bool   `json:"required"`
	Result   Result `json:"result"`
	Cause    Cause  `json:"cause,omitempty"`
	Call     int    `json:"call,omitempty"` // at or after which it happened, counting from 1
	Did      string `json:"did,omitempty"`  // goes on from "The program"
	Cost     string `json:"cost,omitempty"`
	advice
	ErrorOutput string `json:"error_output,omitempty"`

	needsSetUp bool // the advice is on how to run the check, so there is no loop to step through
}

// advice is a rule, and the lesson that explains it.
type advice struct {
	Advice string `json:"advice,omitempty"`
	Lesson int    `json:"lesson,omitempty"`
}

var (
	adviceOnEmptyPage   = advice{"Only cursor 0 is the end", 2}
	adviceOnShortPage   = advice{"Only cursor 0 is the end, however short the page", 3}
	adviceOnLowerCursor = advice{"Cursors go down as well as up, and only 0 is the end", 5}
	adviceOnLongPage    = advice{"A page may hold more than COUNT", 3}
	adviceOnLastPage    = advice{"The page returned with cursor 0 counts too", 1}
	adviceOnRepeats     = advice{"A name may be returned twice", 7}
	adviceOnPrefix      = advice{`Put a backslash before each *, ?, [ and \ of a prefix`, 4}
)
