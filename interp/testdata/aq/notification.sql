-- Each callback leaves a line in HEARD, and recap prints and forgets the lines.
CREATE TABLE heard (n NUMBER GENERATED ALWAYS AS IDENTITY, line VARCHAR2(4000));
CREATE PROCEDURE note(line VARCHAR2) IS
  PRAGMA AUTONOMOUS_TRANSACTION;
BEGIN
  INSERT INTO heard (line) VALUES (line);
  COMMIT;
END;
/
CREATE PROCEDURE recap(after NUMBER := 1) IS
BEGIN
  dbms_session.sleep(after);
  FOR r IN (SELECT line FROM heard ORDER BY n) LOOP dbms_output.put_line(r.line); END LOOP;
  DELETE FROM heard;
  COMMIT;
END;
/
CREATE PROCEDURE hear(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  note(TRIM(CASE descr.gen_desc.ntfn_flags WHEN 1 THEN 'timeout' WHEN 2 THEN 'group of ' || descr.ntfnsRecdInGrp END
    || ' ' || descr.msg_prop.correlation || utl_raw.cast_to_varchar2(payload)));
END;
/
CREATE PACKAGE n AUTHID CURRENT_USER AS
  -- Registers for a queue. With every, notifications are grouped.
  PROCEDURE register(name VARCHAR2 := 'q', callback VARCHAR2 := 'plsql://aq.hear', qos NUMBER := 0, timeout NUMBER := 0,
                     every NUMBER := 0, kind NUMBER := 0, starts TIMESTAMP WITH TIME ZONE := NULL, times NUMBER := 0,
                     namespace NUMBER := dbms_aq.namespace_aq);
  PROCEDURE unregister(name VARCHAR2 := 'q', callback VARCHAR2 := 'plsql://aq.hear');
  -- Commits a message whose label is also its correlation.
  PROCEDURE send(label VARCHAR2);
  PROCEDURE post(name VARCHAR2, text VARCHAR2);
END;
/
CREATE PACKAGE BODY n AS
  PROCEDURE register(name VARCHAR2 := 'q', callback VARCHAR2 := 'plsql://aq.hear', qos NUMBER := 0, timeout NUMBER := 0,
                     every NUMBER := 0, kind NUMBER := 0, starts TIMESTAMP WITH TIME ZONE := NULL, times NUMBER := 0,
                     namespace NUMBER := dbms_aq.namespace_aq) IS
  BEGIN
    dbms_aq.register(sys.aq$_reg_info_list(sys.aq$_reg_info(name, namespace, callback, HEXTORAW('FF'), qos, timeout,
      CASE WHEN every > 0 THEN dbms_aq.ntfn_grouping_class_time ELSE 0 END, every, kind, starts, times)), 1);
  END;

  PROCEDURE unregister(name VARCHAR2 := 'q', callback VARCHAR2 := 'plsql://aq.hear') IS
  BEGIN
    dbms_aq.unregister(sys.aq$_reg_info_list(sys.aq$_reg_info(name, dbms_aq.namespace_aq, callback, NULL)), 1);
  END;

  PROCEDURE send(label VARCHAR2) IS
  BEGIN
    t.put(label, correlation => label);
    COMMIT;
  END;

  PROCEDURE post(name VARCHAR2, text VARCHAR2) IS
  BEGIN
    dbms_aq.post(sys.aq$_post_info_list(sys.aq$_post_info(name, dbms_aq.namespace_anonymous, utl_raw.cast_to_raw(text))), 1);
  END;
END;
/

-- case: there is one callback for each message, once it is committed and ready
EXEC t.make; n.send('earlier'); n.register
EXEC t.put('undone', correlation => 'undone'); dbms_session.sleep(5); ROLLBACK; recap
EXEC t.put('late', delay => 60, correlation => 'late'); n.send('a'); n.send('b'); recap
-- prints: a
-- prints: b
EXEC recap(after => 60) -- prints: late
EXEC t.drain -- prints: earlier late a b

-- case: the callback is told of the registration and the message, in a session of its own
CREATE PROCEDURE tell(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
  properties sys.aq$_msg_prop_t := descr.msg_prop;
BEGIN
  note(context || ' ' || reginfo.name || ' ' || reginfo.namespace || ' ' || reginfo.callback);
  note(descr.queue_name || ' ' || NVL(descr.consumer_name, 'nobody') || ' ' || NVL(RAWTOHEX(payload), 'nothing') || ' ' || payloadl);
  note(properties.priority || ' ' || properties.expiration || ' ' || properties.attempts || ' ' || properties.state);
  note(USER || CASE WHEN t.id IS NULL THEN ' has no package state' END);
END;
/
EXEC t.make; n.register(callback => 'plsql://tell?PR=0'); t.put('a', priority => 7, expiration => 90); COMMIT; recap
-- prints: FF "AQ"."Q" 1 plsql://tell?PR=0
-- prints: "AQ"."Q" nobody nothing 0
-- prints: 7 90 0 0
-- prints: AQ has no package state

-- case: a packaged callback dequeues for its consumer, and only that one's messages are announced
CREATE PACKAGE worker AS
  PROCEDURE take(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER);
END;
/
CREATE PACKAGE BODY worker AS
  PROCEDURE take(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
    m item;
  BEGIN
    dbms_aq.dequeue(descr.queue_name, dbms_aq.dequeue_options_t(consumer_name => descr.consumer_name, msgid => descr.msg_id), t.seen, m, t.id);
    INSERT INTO heard (line) VALUES (descr.consumer_name || ' took ' || m.label);
    COMMIT;
  END;
END;
/
EXEC t.make(multiple => TRUE); t.subscribe('ann', 'tab.user_data.qty > 1'); t.subscribe('bob')
EXEC n.register('aq.q:ann', 'plsql://aq.worker.take'); t.put('small'); t.put('large', qty => 2); COMMIT; recap -- prints: ANN took large
EXEC t.drain('ann'); t.drain('bob')
-- prints: nothing
-- prints: small large

-- case: a callback can find that its message has gone
CREATE PROCEDURE late(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  t.dq.msgid := descr.msg_id;
  t.take;
EXCEPTION
  WHEN OTHERS THEN note(SQLCODE);
END;
/
EXEC t.make; n.register(callback => 'plsql://late')
ALTER SYSTEM SET job_queue_processes = 0;
EXEC n.send('a'); t.take; COMMIT -- prints: a
ALTER SYSTEM SET job_queue_processes = 1;
EXEC recap -- prints: -25263

-- case: with PR=1 the payload is the notification as XML
CREATE PROCEDURE read(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload VARCHAR2, payloadl NUMBER) IS
BEGIN
  note(REGEXP_SUBSTR(payload, '<destination>.*') || REGEXP_SUBSTR(payload, '<correlation>.*'));
  note(XMLTYPE(payload).getRootElement() || CASE WHEN payloadl = LENGTHB(payload) THEN ', whole' END);
END;
/
EXEC t.make; n.register(callback => 'plsql://aq.read?PR=1'); n.send('a<b'); recap
-- prints: <destination>AQ.Q</destination><correlation>a&lt;b</correlation>
-- prints: Envelope, whole

-- case: each of several registrations hears, and registering again replaces
CREATE PROCEDURE echo(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  note('echo');
END;
/
EXEC t.make; n.register; n.register('AQ.Q', 'PLSQL://AQ.HEAR'); n.register(callback => 'plsql://echo'); n.send('a'); recap
-- prints: a
-- prints: echo
EXEC n.unregister; ROLLBACK; n.send('b'); recap -- prints: echo
EXEC n.unregister -- raises: ORA-24950

-- case: a bad registration is refused, with the rest of its list
EXEC t.make; t.make('topic', multiple => TRUE)
EXEC n.register('missing') -- raises: ORA-25205
EXEC n.register('a.b.c') -- raises: ORA-25255
EXEC n.register('q:ann') -- raises: ORA-25256
EXEC n.register('topic') -- raises: ORA-25257
EXEC n.register(namespace => 9) -- raises: ORA-24903
EXEC n.register(callback => 'ftp://host') -- raises: ORA-24905
EXEC n.register(callback => 'plsql://hear(1); drop') -- raises: ORA-24906
EXEC n.register(callback => 'http://') -- raises: ORA-24906
EXEC n.register(callback => 'mailto://nobody') -- raises: ORA-24906
EXEC n.register(callback => 'plsql://hear?PR=2') -- raises: ORA-24908
EXEC n.register(qos => 4) -- raises: ORA-24924
EXEC n.register(timeout => -1) -- raises: ORA-24924
EXEC n.register(kind => dbms_aq.ntfn_grouping_type_last) -- raises: ORA-24922
EXEC n.register(every => 10, kind => 3) -- raises: ORA-24922
EXEC dbms_aq.register(sys.aq$_reg_info_list(), 1) -- raises: ORA-24952
EXEC dbms_aq.register(sys.aq$_reg_info_list(sys.aq$_reg_info('q', 1, 'plsql://hear', NULL), NULL), 2) -- raises: ORA-25255
SELECT COUNT(*) FROM user_subscr_registrations; -- prints: 0

-- case: a failing callback is undone and retried, and then given up in the alert log
CREATE PROCEDURE fail(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  note('tried');
  INSERT INTO heard (line) VALUES ('undone');
  raise_application_error(-20001, 'not today');
END;
/
EXEC t.make; n.register(callback => 'plsql://fail'); n.send('a'); dbms_session.sleep(3600)
SELECT line, COUNT(*) FROM heard GROUP BY line; -- prints: tried|6
SELECT REGEXP_SUBSTR(message_text, '[^;]+') FROM v$diag_alert_ext WHERE message_text LIKE '%plsql://fail%not today%' ORDER BY record_id;
-- prints: notification failed, and will be retried
-- prints: notification failed, and is given up

-- case: a callback is not retried once its message has gone to the exception queue
CREATE PROCEDURE choke(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  note('tried');
  t.dq.msgid := descr.msg_id;
  t.take;
  raise_application_error(-20001, 'poison');
END;
/
EXEC t.make(retries => 1); n.register(callback => 'plsql://choke'); n.send('a'); dbms_session.sleep(3600)
SELECT line, COUNT(*) FROM heard GROUP BY line; -- prints: tried|3
SELECT REGEXP_SUBSTR(message_text, 'ORA-\d+') FROM v$diag_alert_ext WHERE message_text LIKE '%choke%'; -- prints: ORA-20001

-- case: a callback that is missing at first is called once it exists
EXEC t.make; n.register(callback => 'plsql://later'); n.send('a'); recap(after => 2)
CREATE PROCEDURE later(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  note('at last');
END;
/
EXEC recap(after => 60) -- prints: at last

-- case: a callback whose parameters have other names is never run
CREATE PROCEDURE misnamed(a RAW, b sys.aq$_reg_info, c sys.aq$_descriptor, d RAW, e NUMBER) IS
BEGIN
  note('run');
END;
/
EXEC t.make; n.register(callback => 'plsql://misnamed'); n.send('a'); recap
SELECT COUNT(*) FROM v$diag_alert_ext WHERE message_text LIKE '%PLS-00306%'; -- prints: 1

-- case: a slow callback holds up no commit and no other registration
CREATE PROCEDURE slow(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  dbms_session.sleep(100);
  note('slowly ' || descr.msg_prop.correlation);
END;
/
EXEC t.make; n.register(callback => 'plsql://slow'); n.register; n.send('a'); recap -- prints: a
EXEC n.send('b'); recap -- prints: b
SELECT server_count FROM gv$aq_job_coordinator WHERE job_name = 'NOTIFICATION'; -- prints: 1
EXEC recap(after => 250)
-- prints: slowly a
-- prints: slowly b

-- case: a message is announced again after a rollback, and in its exception queue
EXEC t.make(retries => 1, retry_delay => 30); n.register; n.send('a'); recap -- prints: a
EXEC t.take; ROLLBACK; recap(after => 20) -- prints: a
EXEC recap(after => 20) -- prints: a
EXEC n.unregister; n.register('aq$_qt_e'); t.take; ROLLBACK -- prints: a
EXEC recap -- prints: a

-- case: PAYLOAD hands over the bytes of a RAW message
EXEC dbms_aqadm.create_queue_table('rt', 'RAW'); dbms_aqadm.create_queue('r', 'rt'); dbms_aqadm.start_queue('r')
EXEC n.register('r', qos => dbms_aq.ntfn_qos_payload)
EXEC dbms_aq.enqueue('r', t.eo, t.mp, utl_raw.cast_to_raw('bytes'), t.id); COMMIT; recap -- prints: bytes

-- case: PURGE_ON_NTFN unregisters after the first
EXEC t.make; n.register(qos => dbms_aq.ntfn_qos_purge_on_ntfn + dbms_aq.ntfn_qos_reliable); n.send('a'); n.send('b'); recap -- prints: a
EXEC n.send('c'); recap
SELECT COUNT(*) FROM user_subscr_registrations; -- prints: 0

-- case: a timeout unregisters, with a last notification
EXEC t.make; n.register(timeout => 100); n.send('a'); recap(after => 90) -- prints: a
EXEC recap(after => 20) -- prints: timeout
EXEC n.send('b'); recap
SELECT COUNT(*) FROM user_subscr_registrations; -- prints: 0

-- case: a summary lists the messages of its interval, and an empty interval sends nothing
EXEC t.make
CREATE PROCEDURE list(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
  labels VARCHAR2(100);
BEGIN
  FOR i IN 1 .. descr.msgid_array.COUNT LOOP
    SELECT labels || ' ' || corrid INTO labels FROM qt WHERE msgid = descr.msgid_array(i);
  END LOOP;
  note(descr.ntfnsRecdInGrp || ':' || labels);
END;
/
EXEC n.register(callback => 'plsql://list', every => 600, kind => dbms_aq.ntfn_grouping_type_summary)
EXEC n.send('a'); recap(after => 300); n.send('b'); recap(after => 200)
EXEC recap(after => 200) -- prints: 2: a b
EXEC recap(after => 1200); n.send('c'); recap(after => 600) -- prints: 1: c

-- case: LAST describes the last message, and after the repeat count notifications are ordinary
EXEC t.make; n.register(every => 600, kind => dbms_aq.ntfn_grouping_type_last, times => 2)
EXEC n.send('a'); n.send('b'); recap(after => 700) -- prints: group of 2 b
EXEC n.send('c'); recap(after => 600) -- prints: group of 1 c
EXEC n.send('d'); n.send('e'); recap
-- prints: d
-- prints: e

-- case: grouping begins at its start time
EXEC t.make; n.register(every => 600, starts => SYSTIMESTAMP + INTERVAL '1000' SECOND)
EXEC n.send('before'); recap(after => 1100) -- prints: before
EXEC n.send('a'); n.send('b'); recap(after => 400)
EXEC recap(after => 200) -- prints: group of 2

-- case: the manual's spelling of the grouping class is accepted
EXEC dbms_output.put_line(dbms_aq.nftn_grouping_class_time) -- prints: 1

-- case: a post reaches the anonymous registrations of its name, at once and at most once
EXEC n.post('news', 'unheard'); n.register('news', namespace => dbms_aq.namespace_anonymous)
EXEC n.post('news', 'extra'); n.post('sport', 'goal'); ROLLBACK; recap -- prints: extra
EXEC n.register('news', 'plsql://missing', namespace => dbms_aq.namespace_anonymous); n.post('news', 'again'); recap -- prints: again
SELECT REGEXP_SUBSTR(message_text, '[^;]+') FROM v$diag_alert_ext; -- prints: notification failed, and is given up
EXEC dbms_aq.post(sys.aq$_post_info_list(sys.aq$_post_info('q', dbms_aq.namespace_aq, NULL)), 1) -- raises: ORA-24903

-- case: a non-persistent message reaches only those who are registered, with its payload
EXEC dbms_aqadm.create_np_queue('q'); dbms_aqadm.start_queue('q'); t.eo.visibility := dbms_aq.immediate
EXEC dbms_aq.enqueue('q', t.eo, t.mp, utl_raw.cast_to_raw('lost'), t.id); n.register
EXEC dbms_aq.enqueue('q', t.eo, t.mp, utl_raw.cast_to_raw('heard'), t.id); recap -- prints: heard
CREATE PROCEDURE read(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload VARCHAR2, payloadl NUMBER) IS
BEGIN
  note(REGEXP_SUBSTR(payload, '<LABEL>.*'));
END;
/
EXEC n.unregister; n.register(callback => 'plsql://read?PR=1'); t.put('object'); recap -- prints: <LABEL>object</LABEL>

-- case: a buffered message is announced
EXEC t.make; n.register
EXEC t.eo := dbms_aq.enqueue_options_t(visibility => dbms_aq.immediate, delivery_mode => dbms_aq.buffered); n.send('a'); recap -- prints: a

-- case: with no job queue processes notifications wait
EXEC t.make; n.register
ALTER SYSTEM SET job_queue_processes = 0;
EXEC n.send('a'); recap(after => 600)
ALTER SYSTEM SET job_queue_processes = 1;
EXEC recap -- prints: a

-- case: a registration and what it has yet to hear survive a restart
CREATE PROCEDURE pass_on(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  t.put(descr.msg_prop.correlation, queue => 'echoes');
  COMMIT;
END;
/
EXEC t.make; t.make('echoes'); n.register(callback => 'plsql://pass_on')
ALTER SYSTEM SET job_queue_processes = 0 SCOPE = MEMORY;
EXEC n.send('before')
-- reopen
EXEC t.dq.wait := 60; t.take('echoes') -- prints: before
EXEC n.send('after'); t.take('echoes') -- prints: after

-- case: registering takes the right to dequeue, and the callback has only its user's rights
EXEC t.make
CREATE USER guest IDENTIFIED BY guest;
GRANT CREATE SESSION, aq_user_role TO guest;
GRANT EXECUTE ON n TO guest;
EXEC dbms_aqadm.grant_queue_privilege('ENQUEUE', 'q', 'guest')
CONNECT guest/guest
EXEC aq.n.register('aq.q') -- raises: ORA-01031
CONNECT aq/aq
EXEC dbms_aqadm.grant_queue_privilege('DEQUEUE', 'q', 'guest')
CONNECT guest/guest
EXEC aq.n.register('aq.q')
CONNECT aq/aq
SELECT COUNT(*) FROM user_subscr_registrations; -- prints: 0
EXEC n.send('a'); recap(after => 3600)
GRANT EXECUTE ON hear TO guest;
EXEC n.send('b'); recap -- prints: b
EXEC dbms_aqadm.revoke_queue_privilege('DEQUEUE', 'q', 'guest'); n.send('c'); recap(after => 3600)
DROP USER guest CASCADE;
SELECT COUNT(*) FROM dba_subscr_registrations; -- prints: 0

-- case: the views list registrations until their queue is dropped
EXEC t.make(multiple => TRUE); n.register('news', 'plsql://hear?PR=1', namespace => dbms_aq.namespace_anonymous)
EXEC n.register('q:ann', qos => dbms_aq.ntfn_qos_reliable, timeout => 120, every => 30, kind => dbms_aq.ntfn_grouping_type_last, times => 4)
SELECT subscription_name, location_name, user_context, context_size, namespace, presentation, qosflags,
       EXTRACT(MINUTE FROM timeout - reg_time), ntfn_grouping_class, ntfn_grouping_value, ntfn_grouping_type, ntfn_grouping_repeat_count
  FROM user_subscr_registrations ORDER BY reg_id;
-- prints: news|plsql://hear?PR=1|FF|1|ANONYMOUS|XML||||0||0
-- prints: "AQ"."Q":"ANN"|plsql://aq.hear|FF|1|AQ|DEFAULT|RELIABLE|2|TIME|30|LAST|4
EXEC dbms_aqadm.drop_queue_table('qt', force => TRUE)
SELECT username, subscription_name FROM dba_subscr_registrations JOIN dba_users ON user_id = user#; -- prints: AQ|news

-- case: the mail settings are kept, and bad ones are refused
DECLARE
  host VARCHAR2(100); sender VARCHAR2(100); port NUMBER;
BEGIN
  dbms_aqelm.get_mailport(port);
  dbms_output.put_line(port);
  dbms_aqelm.set_mailhost('localhost');
  dbms_aqelm.set_mailport(2525);
  dbms_aqelm.set_sendfrom('aq@example.com');
  ROLLBACK;
  dbms_aqelm.get_mailhost(host);
  dbms_aqelm.get_mailport(port);
  dbms_aqelm.get_sendfrom(sender);
  dbms_output.put_line(sender || ' by ' || host || ':' || port);
END;
/
-- prints: 25
-- prints: aq@example.com by localhost:2525
EXEC dbms_aqelm.set_mailport(70000) -- raises: ORA-24020
EXEC dbms_aqelm.set_sendfrom('nobody') -- raises: ORA-24020
EXEC dbms_aqelm.set_proxy('localhost') -- raises: ORA-03001 SET_PROXY
CREATE USER guest IDENTIFIED BY guest;
GRANT CREATE SESSION, aq_user_role TO guest;
CONNECT guest/guest
EXEC dbms_aqelm.set_mailhost('localhost') -- raises: PLS-00201
