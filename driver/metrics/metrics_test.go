package metrics_test

import (
	"database/sql"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/aqsh-db/aqsh/driver"
	"github.com/aqsh-db/aqsh/driver/metrics"
)

// JOBS gets a message in each state, and NEWS one that can be neither announced
// nor propagated.
const setup = `
CREATE PROCEDURE refuse(context RAW, reginfo SYS.AQ$_REG_INFO, descr SYS.AQ$_DESCRIPTOR, payload RAW, payloadl NUMBER) IS
BEGIN
  RAISE PROGRAM_ERROR;
END;
/
DECLARE
  props DBMS_AQ.MESSAGE_PROPERTIES_T;
  payload RAW(9);
  id RAW(16);
  PROCEDURE put(queue VARCHAR2, delay NUMBER := 0, expiration NUMBER := DBMS_AQ.NEVER) IS
    props DBMS_AQ.MESSAGE_PROPERTIES_T;
  BEGIN
    props.delay := delay;
    props.expiration := expiration;
    DBMS_AQ.ENQUEUE(queue, DBMS_AQ.ENQUEUE_OPTIONS_T(), props, HEXTORAW('01'), id);
    COMMIT;
  END;
BEGIN
  DBMS_AQADM.CREATE_QUEUE_TABLE('jobs_qt', 'RAW');
  DBMS_AQADM.CREATE_QUEUE('jobs', 'jobs_qt', retention_time => 9999);
  DBMS_AQADM.START_QUEUE('jobs');
  put('jobs');
  DBMS_AQ.DEQUEUE('jobs', DBMS_AQ.DEQUEUE_OPTIONS_T(), props, payload, id);
  put('jobs'); put('jobs'); put('jobs', delay => 9999); put('jobs', expiration => 1);

  DBMS_AQADM.CREATE_QUEUE_TABLE('news_qt', 'RAW', multiple_consumers => TRUE);
  DBMS_AQADM.CREATE_QUEUE('news', 'news_qt');
  DBMS_AQADM.START_QUEUE('news');
  DBMS_AQADM.ADD_SUBSCRIBER('news', SYS.AQ$_AGENT('reader', NULL, NULL));
  DBMS_AQ.REGISTER(SYS.AQ$_REG_INFO_LIST(SYS.AQ$_REG_INFO('aq.news:reader', DBMS_AQ.NAMESPACE_AQ, 'plsql://aq.refuse', NULL)), 1);
  EXECUTE IMMEDIATE q'[CREATE DATABASE LINK nowhere USING 'no such directory']';
  DBMS_AQADM.ADD_SUBSCRIBER('news', SYS.AQ$_AGENT('far', 'aq.news@nowhere', NULL));
  DBMS_AQADM.SCHEDULE_PROPAGATION('news', 'nowhere', latency => 0);
  put('news');
END;
/
`

func TestCollector(t *testing.T) {
	db, err := sql.Open("aq", ":memory:")
	if err == nil {
		err = driver.RunScript(t.Context(), db, strings.NewReader(setup), driver.ScriptOptions{})
	}
	if err == nil {
		err = driver.Advance(t.Context(), db, 100*time.Second)
	}
	if err != nil {
		t.Fatal(err)
	}
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(metrics.NewCollector(db))
	scrape := func(patterns ...string) {
		t.Helper()
		page := httptest.NewRecorder()
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest("GET", "/metrics", nil))
		for _, pattern := range patterns {
			if !regexp.MustCompile(`(?m)^aqsh_` + pattern + `$`).Match(page.Body.Bytes()) {
				t.Errorf("there is no %s in:\n%s", pattern, page.Body)
			}
		}
	}
	const jobs = `{owner="AQ",queue="JOBS"`
	scrape(`up 1`, `read_only 0`, `sessions 0`,
		`queue_messages`+jobs+`,state="ready"} 2`, `queue_messages`+jobs+`,state="waiting"} 1`, `queue_messages`+jobs+`,state="processed"} 1`,
		`queue_messages{owner="AQ",queue="AQ\$_JOBS_QT_E",state="expired"} 1`,
		`queue_enqueued_total`+jobs+`} 5`, `queue_dequeued_total`+jobs+`} 1`, `queue_failed_total`+jobs+`} 1`,
		`queue_oldest_age_seconds`+jobs+`} 1\d\d(\.\d+)?`, `commit_duration_seconds_bucket{le="10"} [1-9]\d*`,
		`callback_failures_total [1-9]\d*`, `propagation_failures_total [1-9]\d*`)

	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	scrape(`up 0`)
}
