CREATE TYPE order_t AS OBJECT (id NUMBER, item VARCHAR2(20));
/
BEGIN
  DBMS_AQADM.CREATE_QUEUE_TABLE('orders_qt', 'order_t', sort_list => 'PRIORITY,ENQ_TIME');
  DBMS_AQADM.CREATE_QUEUE('orders', 'orders_qt', max_retries => 0);
  DBMS_AQADM.START_QUEUE('orders');
  DBMS_AQADM.CREATE_QUEUE_TABLE('events_qt', 'order_t', multiple_consumers => TRUE);
  DBMS_AQADM.CREATE_QUEUE('events', 'events_qt', max_retries => 0);
  DBMS_AQADM.ADD_SUBSCRIBER('events', SYS.AQ$_AGENT('billing', NULL, NULL));
  DBMS_AQADM.ADD_SUBSCRIBER('events', SYS.AQ$_AGENT('shipping', NULL, NULL));
  DBMS_AQADM.START_QUEUE('events');
END;
/
CREATE PROCEDURE put(queue VARCHAR2, id NUMBER, priority NUMBER := 1, delay NUMBER := 0, expiration NUMBER := -1) IS
  msgid RAW(16);
BEGIN
  DBMS_AQ.ENQUEUE(queue, DBMS_AQ.ENQUEUE_OPTIONS_T(),
    DBMS_AQ.MESSAGE_PROPERTIES_T(priority => priority, delay => delay, expiration => expiration, correlation => 'c' || id),
    order_t(id, 'tea'), msgid);
END;
/
CREATE PROCEDURE take(queue VARCHAR2, consumer VARCHAR2 := NULL) IS
  props DBMS_AQ.MESSAGE_PROPERTIES_T;
  got order_t;
  msgid RAW(16);
BEGIN
  DBMS_AQ.DEQUEUE(queue, DBMS_AQ.DEQUEUE_OPTIONS_T(consumer_name => consumer, wait => 0, navigation => DBMS_AQ.FIRST_MESSAGE),
    props, got, msgid);
  DBMS_OUTPUT.PUT_LINE(got.id);
END;
/

-- case: QUEUES counts each state
EXEC put('orders', 1); put('orders', 2, delay => 600); put('orders', 3, expiration => 1); put('events', 4); COMMIT
EXEC DBMS_SESSION.SLEEP(90); DBMS_AQADM.STOP_QUEUE('events', dequeue => FALSE)
SELECT name, queue_type, status, ready, waiting, expired, subscribers, TRUNC(oldest_seconds / 30) FROM TABLE(aqsh.queues);
-- prints: AQ$_EVENTS_QT_E|EXCEPTION|STOPPED|0|0|0||
-- prints: AQ$_ORDERS_QT_E|EXCEPTION|STOPPED|0|0|1||3
-- prints: EVENTS|NORMAL|DEQUEUE ONLY|2|0|0|2|3
-- prints: ORDERS|NORMAL|STARTED|1|1|0||3

-- case: PEEK follows the order of delivery, takes nothing, and needs no start
EXEC put('orders', 1, delay => 60); put('orders', 2, priority => 5); put('orders', 3, priority => 2); DBMS_AQADM.STOP_QUEUE('orders')
SELECT state, priority, correlation, preview FROM TABLE(aqsh.peek('orders'));
-- prints: READY|2|c3|ORDER_T(3, 'tea')
-- prints: READY|5|c2|ORDER_T(2, 'tea')
-- prints: WAITING|1|c1|ORDER_T(1, 'tea')
SELECT correlation FROM TABLE(aqsh.peek('orders', max_messages => 1)); -- prints: c3
EXEC DBMS_AQADM.START_QUEUE('orders'); take('orders') -- prints: 3

-- case: PEEK names the consumers that have yet to take a message
EXEC put('events', 1); put('events', 2); take('events', 'billing'); COMMIT -- prints: 1
SELECT correlation, consumers FROM TABLE(aqsh.peek('events'));
-- prints: c1|SHIPPING
-- prints: c2|BILLING, SHIPPING
SELECT correlation, consumers FROM TABLE(aqsh.peek('events', 'billing')); -- prints: c2|BILLING
SELECT * FROM TABLE(aqsh.peek('orders', 'billing')); -- raises: ORA-24039
SELECT * FROM TABLE(aqsh.peek('ordres')); -- raises: ORA-24010
SELECT * FROM TABLE(aqsh.peek('orders', NULL, -1)); -- raises: ORA-01428

-- case: PEEK shows bytes as text only if they are text
DECLARE
  msgid RAW(16);
  PROCEDURE put(bytes RAW) IS
  BEGIN
    DBMS_AQ.ENQUEUE('blobs', DBMS_AQ.ENQUEUE_OPTIONS_T(), DBMS_AQ.MESSAGE_PROPERTIES_T(), bytes, msgid);
  END;
BEGIN
  DBMS_AQADM.CREATE_QUEUE_TABLE('blobs_qt', 'RAW');
  DBMS_AQADM.CREATE_QUEUE('blobs', 'blobs_qt');
  DBMS_AQADM.START_QUEUE('blobs');
  put(UTL_RAW.CAST_TO_RAW('hi'));
  put('00FF');
  put(UTL_RAW.CAST_TO_RAW(RPAD('x', 900, 'x')));
END;
/
SELECT SUBSTR(preview, -LEAST(4, LENGTH(preview))), LENGTH(preview), UTL_RAW.LENGTH(user_data) FROM TABLE(aqsh.peek('blobs'));
-- prints: hi|2|2
-- prints: 00FF|4|2
-- prints: x...|200|900

-- case: WHY tells empty, stopped, delayed and ready apart
SELECT * FROM TABLE(aqsh.why('orders')); -- prints: EMPTY|0|ORDERS is empty.
EXEC put('orders', 1, delay => 3600); COMMIT; DBMS_AQADM.STOP_QUEUE('orders')
SELECT reason, messages, SUBSTR(explanation, 1, 42) FROM TABLE(aqsh.why('orders'));
-- prints: STOPPED|0|ORDERS is stopped for dequeue; call DBMS_A
-- prints: DELAYED|1|1 message is delayed; the next is ready in
EXEC DBMS_AQADM.START_QUEUE('orders'); DBMS_AQADM.STOP_TIME_MANAGER
SELECT reason FROM TABLE(aqsh.why('orders')) WHERE explanation LIKE '%START_TIME_MANAGER%'; -- prints: DELAYED
EXEC DBMS_AQADM.START_TIME_MANAGER; DBMS_SESSION.SLEEP(3601)
SELECT reason, messages FROM TABLE(aqsh.why('orders')); -- prints: READY|1

-- case: WHY says that a delay does not end before its enqueue commits
EXEC put('orders', 1, delay => 5); DBMS_SESSION.SLEEP(10)
SELECT * FROM TABLE(aqsh.why('orders')); -- prints: UNCOMMITTED|1|1 message is delayed, and will not be ready until this session commits.

-- case: WHY with no consumer tells of every consumer's failures
EXEC put('events', 1); take('events', 'billing'); COMMIT -- prints: 1
EXEC take('events', 'shipping'); ROLLBACK -- prints: 1
SELECT reason, messages FROM TABLE(aqsh.why('events'));
-- prints: WRONG_CONSUMER|0
-- prints: EXPIRED|1

-- case: WHY knows a retry delay
EXEC DBMS_AQADM.ALTER_QUEUE('orders', max_retries => 3, retry_delay => 600)
EXEC put('orders', 1); COMMIT; take('orders'); ROLLBACK -- prints: 1
SELECT reason, messages FROM TABLE(aqsh.why('orders')); -- prints: RETRY_DELAY|1

-- case: WHY says who holds the messages
EXEC put('orders', 1); COMMIT; take('orders'); put('orders', 2); put('orders', 3) -- prints: 1
SELECT reason, messages FROM TABLE(aqsh.why('orders')); -- prints: READY|2
-- session: other
SELECT reason, messages, REGEXP_REPLACE(explanation, 'session \d+', 'session N') FROM TABLE(aqsh.why('orders'));
-- prints: LOCKED|1|1 message is locked by session N (AQ), until that commits or rolls back.
-- prints: UNCOMMITTED|2|2 messages are enqueued by session N (AQ), which has not committed.

-- case: WHY knows the wrong consumer
EXEC put('events', 1); take('events', 'billing'); COMMIT -- prints: 1
SELECT * FROM TABLE(aqsh.why('events'));
-- prints: WRONG_CONSUMER|1|EVENTS is a multi-consumer queue, so a dequeue must set consumer_name. BILLING has 0, SHIPPING has 1.
SELECT * FROM TABLE(aqsh.why('events', 'shiping'));
-- prints: WRONG_CONSUMER|1|SHIPING is not a subscriber of EVENTS, and no message names it as a recipient. BILLING has 0, SHIPPING has 1.
SELECT reason FROM TABLE(aqsh.why('events', 'billing')); -- prints: FOR_OTHERS
SELECT reason FROM TABLE(aqsh.why('events', 'shipping')); -- prints: READY
SELECT reason FROM TABLE(aqsh.why('orders', 'billing'));
-- prints: WRONG_CONSUMER
-- prints: EMPTY

-- case: WHY says where failed messages went
EXEC put('orders', 1); put('orders', 2, expiration => 5); COMMIT; take('orders'); ROLLBACK; DBMS_SESSION.SLEEP(6) -- prints: 1
SELECT * FROM TABLE(aqsh.why('orders'));
-- prints: EXPIRED|1|1 message expired and moved to AQ$_ORDERS_QT_E; REDRIVE ORDERS tries again.
-- prints: EXPIRED|1|1 message ran out of retries and moved to AQ$_ORDERS_QT_E; REDRIVE ORDERS tries again.
SELECT reason, messages FROM TABLE(aqsh.why('aq$_orders_qt_e'));
-- prints: STOPPED|0
-- prints: READY|2
SELECT state, correlation, original_queue, expiration_reason FROM TABLE(aqsh.peek('aq$_orders_qt_e'));
-- prints: EXPIRED|c1|ORDERS|MAX_RETRY_EXCEEDED
-- prints: EXPIRED|c2|ORDERS|TIME_EXPIRATION

-- case: REDRIVE moves what meets a condition, and it does not expire again
EXEC FOR i IN 1 .. 3 LOOP put('orders', i, priority => i, expiration => 1); END LOOP; COMMIT; DBMS_SESSION.SLEEP(2)
EXEC DBMS_OUTPUT.PUT_LINE(aqsh.redrive('aq$_orders_qt_e', 'tab.user_data.id > 1 AND expiration_reason LIKE ''TIME%''')) -- prints: 2
EXEC COMMIT; DBMS_SESSION.SLEEP(2)
SELECT state, priority, correlation, attempts FROM TABLE(aqsh.peek('orders'));
-- prints: READY|2|c2|0
-- prints: READY|3|c3|0
SELECT COUNT(original_msgid) FROM aq$orders_qt; -- prints: 2
EXEC aqsh.redrive('orders', 'corrid = ''c1'''); take('orders') -- prints: 1
EXEC DBMS_OUTPUT.PUT_LINE(aqsh.redrive('orders')) -- prints: 0
EXEC aqsh.redrive('orders', 'nonsense = 1') -- raises: ORA-00904

-- case: REDRIVE goes only to the recipients that failed, and is durable
EXEC put('events', 1); COMMIT; take('events', 'shipping'); ROLLBACK -- prints: 1
SELECT reason FROM TABLE(aqsh.why('events', 'shipping')) WHERE explanation LIKE '%other recipients%'; -- prints: EXPIRED
EXEC DBMS_OUTPUT.PUT_LINE(aqsh.redrive('events')) -- prints: 0
EXEC take('events', 'billing'); COMMIT -- prints: 1
EXEC DBMS_OUTPUT.PUT_LINE(aqsh.redrive('events')); COMMIT -- prints: 1
-- reopen
SELECT queue, consumer_name, msg_state, retry_count FROM aq$events_qt; -- prints: EVENTS|SHIPPING|READY|0

-- case: REDRIVE is part of the transaction
EXEC put('orders', 1, expiration => 1); COMMIT; DBMS_SESSION.SLEEP(2)
EXEC aqsh.redrive('orders'); ROLLBACK
SELECT queue FROM aq$orders_qt; -- prints: AQ$_ORDERS_QT_E
SELECT aqsh.redrive('orders') FROM dual; -- raises: ORA-14551

-- case: a REDRIVE that fails moves nothing, even if the error is handled
BEGIN
  DBMS_AQADM.CREATE_QUEUE('returns', 'orders_qt');
  DBMS_AQADM.START_QUEUE('returns');
  put('orders', 1, expiration => 1);
  put('returns', 2, expiration => 1);
  COMMIT;
  DBMS_AQADM.STOP_QUEUE('returns');
  DBMS_SESSION.SLEEP(2);
  aqsh.redrive('aq$_orders_qt_e');
EXCEPTION WHEN OTHERS THEN
  DBMS_OUTPUT.PUT_LINE(SQLCODE); -- prints: -25207
  COMMIT;
END;
/
SELECT queue, COUNT(*) FROM aq$orders_qt GROUP BY queue; -- prints: AQ$_ORDERS_QT_E|2
EXEC DBMS_OUTPUT.PUT_LINE(aqsh.redrive('orders')) -- prints: 1

-- case: the caller's privileges on each queue are enforced
CREATE USER clerk IDENTIFIED BY pw;
GRANT CREATE SESSION TO clerk;
GRANT EXECUTE ON DBMS_AQ TO clerk;
EXEC put('orders', 1, expiration => 1); DBMS_AQADM.GRANT_QUEUE_PRIVILEGE('ENQUEUE', 'orders', 'clerk'); DBMS_SESSION.SLEEP(2)
CONNECT clerk/pw
SELECT owner, name FROM TABLE(aqsh.queues); -- prints: AQ|ORDERS
SELECT * FROM TABLE(aqsh.why('aq.events')); -- raises: ORA-24010
SELECT * FROM TABLE(aqsh.peek('aq.orders')); -- raises: ORA-01031
SELECT reason FROM TABLE(aqsh.why('aq.orders')) WHERE ROWNUM = 1; -- prints: NO_PRIVILEGE
EXEC aqsh.redrive('aq.orders') -- raises: ORA-24010
CONNECT aq
EXEC DBMS_AQADM.GRANT_QUEUE_PRIVILEGE('DEQUEUE', 'aq$_orders_qt_e', 'clerk')
CONNECT clerk/pw
EXEC DBMS_OUTPUT.PUT_LINE(aqsh.redrive('aq.orders')) -- prints: 1
