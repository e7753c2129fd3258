-- Reads back everything, and then uses it. No result may depend on the date.
SET SERVEROUTPUT ON
ALTER SESSION SET time_zone = 'UTC';

PROMPT -- definitions
SELECT object_type, object_name, status, created FROM user_objects WHERE object_name NOT LIKE 'AQ$%' ORDER BY 1, 2;
SELECT username, account_status FROM dba_users WHERE username IN ('CLERK', 'BARRED') ORDER BY 1;
SELECT granted_role, default_role FROM dba_role_privs WHERE grantee = 'CLERK' ORDER BY 1;
SELECT privilege, admin_option FROM dba_sys_privs WHERE grantee = 'CLERK';
SELECT grantee, table_name, privilege FROM dba_tab_privs WHERE grantee IN ('CLERK', 'READER') ORDER BY 1, 2;
SELECT constraint_name, constraint_type, deferred FROM user_constraints WHERE table_name IN ('PARENT', 'CHILD') ORDER BY 1;
SELECT comments FROM user_tab_comments WHERE table_name = 'PARENT' UNION ALL
SELECT comments FROM user_col_comments WHERE table_name = 'PARENT' AND column_name = 'NAME';
SELECT queue_table, object_type, sort_order, recipients, message_grouping, compatible, secure, user_comment
  FROM user_queue_tables WHERE queue_table IN ('STATES_QT', 'GROUPS_QT', 'OLD_QT', 'SECURE_QT', 'PARCELS_QT', 'SHARDS') ORDER BY 1;
SELECT name, queue_type, max_retries, retry_delay, retention, TRIM(enqueue_enabled) enq, TRIM(dequeue_enabled) deq
  FROM user_queues WHERE name IN ('STATES', 'FAILURES', 'OLD', 'FLEETING') ORDER BY 1;
SELECT consumer_name, address, rule FROM user_queue_subscribers ORDER BY 1, 2;
SELECT name, from_type, to_type FROM user_attribute_transformations;
SELECT agent_name, db_username FROM dba_aq_agent_privs;
SELECT db_link, host FROM user_db_links;
SELECT qname, destination, schedule_disabled, total_number FROM user_queue_schedules;
SELECT subscription_name, location_name, ntfn_grouping_value FROM user_subscr_registrations ORDER BY 1;
SELECT job_name, program_name, schedule_name, event_condition, enabled, run_count, next_run_date FROM user_scheduler_jobs ORDER BY 1;
SELECT job_name, status FROM user_scheduler_job_run_details;
SELECT what, next_date, interval FROM user_jobs;
SELECT name, value FROM v$parameter WHERE name IN ('aq_tm_processes', 'job_queue_processes') ORDER BY 1;

PROMPT -- rows
SELECT * FROM scalars ORDER BY id;
SELECT c.shape, c.shape.shout() shout, sizes, words, doc, markup, c.anything.AccessNumber() anything, note, image FROM composites c;
SELECT * FROM shapes;
SELECT id, name, added, doubled, hidden FROM elders ORDER BY id;
SELECT * FROM all_names ORDER BY 1;
SELECT n, LENGTH(text) len, dbms_lob.compare(text, DECODE(n, 1, repeated('chunks', 140), repeated('intents', 900))) differs FROM long_values ORDER BY n;
SELECT id FROM scalars WHERE whole = -42 AND exact = 12345678901234567890.123456789;
SELECT id FROM scalars WHERE padded = 'ab' AND text = 'café 订单';
SELECT id FROM scalars WHERE day = DATE '1999-12-31';

PROMPT -- payloads
SELECT user_data FROM parcels_qt;
SELECT user_data FROM documents_qt;
SELECT user_data FROM markups_qt;
SELECT t.user_data.text_vc text, t.user_data.get_string_property('colour') colour FROM texts_qt t;
SELECT t.user_data.text_vc text FROM shards t;
SELECT t.user_data.bytes_raw bytes FROM octets_qt t UNION ALL SELECT t.user_data.bytes_raw FROM objects_qt t;
DECLARE
  anything ANYDATA;
  shape    shape_t;
  map      sys.aq$_jms_map_message;
  stream   sys.aq$_jms_stream_message;
  op       PLS_INTEGER;
  text     CLOB;
BEGIN
  dbms_aq.dequeue('anythings', q.dq, q.mp, anything, q.id);
  op := anything.GetObject(shape);
  dbms_output.put_line(anything.GetTypeName || ' ' || shape.name);
  dbms_aq.dequeue('maps', q.dq, q.mp, map, q.id);
  op := map.prepare(-1);
  map.get_string(op, 'unit', text);
  dbms_output.put_line(map.get_int(op, 'count') || ' ' || text);
  dbms_aq.dequeue('streams', q.dq, q.mp, stream, q.id);
  op := stream.prepare(-1);
  dbms_output.put(stream.read_int(op));
  stream.read_string(op, text);
  dbms_output.put_line(' ' || text);
END;
/

PROMPT -- messages
SELECT SUBSTR(utl_raw.cast_to_varchar2(user_data), 1, 14) payload, utl_raw.length(user_data) len, msg_id, queue, msg_state, msg_priority, corr_id,
       retry_count, expiration, expiration_reason, exception_queue, original_queue_name, sender_name, sender_address,
       enq_timestamp, enq_user_id, deq_timestamp
  FROM aq$states_qt t ORDER BY 1;
SELECT t.user_prop.AccessVarchar2() property FROM states_qt t WHERE corrid = 'c1';
SELECT consumer_name, address, msg_state FROM aq$topics_qt ORDER BY 1, 2;
SELECT utl_raw.cast_to_varchar2(user_data) payload, original_msgid, sender_address FROM aq$arrivals_qt;
SELECT utl_raw.cast_to_varchar2(user_data) payload, msg_state FROM aq$buffers_qt;
EXEC dbms_output.put_line(q.take('states') || ', ' || q.take('states') || ', ' || q.take('topics', 'urgent'))
EXEC dbms_output.put_line(q.take('deviants') || ', ' || q.take('deviants') || ', ' || q.take('deviants'))
DECLARE
  end_of_group EXCEPTION;
  PRAGMA EXCEPTION_INIT(end_of_group, -25235);
BEGIN
  FOR i IN 1 .. 3 LOOP
    dbms_output.put_line(q.take('groups'));
    q.dq.navigation := dbms_aq.next_message;
  END LOOP;
EXCEPTION
  WHEN end_of_group THEN dbms_output.put_line('end of group');
END;
/

PROMPT -- in use
INSERT INTO scalars (whole) VALUES (tickets.NEXTVAL);
SELECT id, whole FROM scalars WHERE exact IS NULL;
DELETE FROM parent WHERE id = 1;
SELECT line FROM heard ORDER BY 1;
DECLARE
  port NUMBER;
BEGIN
  dbms_aqelm.get_mailport(port);
  dbms_output.put_line(port);
  INSERT INTO scalars (text) VALUES ('CAFÉ 订单');
EXCEPTION
  WHEN dup_val_on_index THEN dbms_output.put_line('duplicate');
END;
/
COMMIT;
ALTER SYSTEM SET job_queue_processes = 1;
EXEC q.dq.navigation := dbms_aq.first_message; dbms_output.put_line(q.take('echoes', wait => 60))
CONNECT clerk/Basket_1
SELECT COUNT(*) n FROM aq.parent;
