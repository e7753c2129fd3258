-- One of every kind of definition, value and message.
SET DEFINE OFF
ALTER SESSION SET time_zone = 'UTC';

-- Users, roles and grants.
CREATE USER clerk IDENTIFIED BY Basket_1;
CREATE USER barred NO AUTHENTICATION ACCOUNT LOCK;
CREATE ROLE reader;
CREATE ROLE guarded IDENTIFIED BY Gate_1;
GRANT CREATE SESSION TO clerk WITH ADMIN OPTION;
GRANT reader, guarded TO clerk;
ALTER USER clerk DEFAULT ROLE reader;
GRANT EXECUTE ON dbms_aq TO clerk;
GRANT SELECT ANY TABLE ON SCHEMA system TO barred;

-- Types, and a column of each.
CREATE TYPE shape_t AS OBJECT (name VARCHAR2(20), MEMBER FUNCTION shout RETURN VARCHAR2) NOT FINAL;
/
CREATE TYPE BODY shape_t AS MEMBER FUNCTION shout RETURN VARCHAR2 IS BEGIN RETURN UPPER(name); END; END;
/
CREATE TYPE circle_t UNDER shape_t (radius NUMBER);
/
CREATE TYPE sizes_t AS VARRAY(5) OF NUMBER;
/
CREATE TYPE words_t AS TABLE OF VARCHAR2(20);
/
CREATE TYPE parcel_t AS OBJECT (shape shape_t, sizes sizes_t, note CLOB, image BLOB, due DATE);
/
CREATE TABLE scalars (
  id NUMBER GENERATED ALWAYS AS IDENTITY (NOCACHE) PRIMARY KEY,
  whole INTEGER, exact NUMBER, money NUMBER(8, 2), rough FLOAT, single BINARY_FLOAT, twice BINARY_DOUBLE, flag BOOLEAN,
  padded CHAR(4), text VARCHAR2(20 CHAR), national NVARCHAR2(20), bytes RAW(8),
  day DATE, moment TIMESTAMP(9), region TIMESTAMP WITH TIME ZONE, offset_ TIMESTAMP WITH TIME ZONE, local_ TIMESTAMP WITH LOCAL TIME ZONE,
  months INTERVAL YEAR TO MONTH, span INTERVAL DAY TO SECOND);
INSERT INTO scalars VALUES (DEFAULT, -42, 12345678901234567890.123456789, 19.99, 0.5, 1.5f, -2.25e100d, TRUE,
  'ab', 'café 订单', N'naïve', HEXTORAW('00FF10'),
  DATE '1999-12-31', TIMESTAMP '2024-02-29 23:59:59.123456789', TIMESTAMP '2024-07-01 12:00:00 Europe/Paris',
  TIMESTAMP '2024-07-01 12:00:00 -03:30', TIMESTAMP '2024-07-01 12:00:00 +02:00', INTERVAL '-1-6' YEAR TO MONTH,
  INTERVAL '1 02:03:04.5' DAY TO SECOND);
INSERT INTO scalars (exact, twice, flag) VALUES (-1e-30, BINARY_DOUBLE_INFINITY, FALSE);
-- So that a key of each type is stored too.
CREATE INDEX scalars_numbers ON scalars (whole, exact, single, twice, flag);
CREATE INDEX scalars_texts ON scalars (padded, text, bytes);
CREATE INDEX scalars_times ON scalars (day, moment, region, local_, months, span);
CREATE UNIQUE INDEX scalars_upper ON scalars (UPPER(text));

CREATE TABLE composites (shape shape_t, sizes sizes_t, words words_t, doc JSON, markup XMLTYPE, anything ANYDATA, note CLOB, image BLOB)
  NESTED TABLE words STORE AS composite_words;
INSERT INTO composites VALUES (circle_t('disc', 2), sizes_t(1, NULL, 3), words_t('one', 'two'), JSON('{"a": [1, true, null]}'),
  XMLTYPE('<a b="c">d</a>'), ANYDATA.ConvertNumber(7), 'short', HEXTORAW('CAFE'));
CREATE TABLE shapes OF shape_t;
INSERT INTO shapes VALUES (shape_t('square'));

-- Constraints, and rows from before and after a change of columns.
CREATE TABLE parent (id NUMBER CONSTRAINT parent_pk PRIMARY KEY, gone NUMBER, name VARCHAR2(10) DEFAULT 'none' NOT NULL UNIQUE);
INSERT INTO parent VALUES (1, 0, 'first');
ALTER TABLE parent DROP COLUMN gone;
ALTER TABLE parent ADD (added NUMBER CONSTRAINT added_ck CHECK (added > 0), doubled AS (id * 2), hidden NUMBER INVISIBLE);
INSERT INTO parent (id, added, hidden) VALUES (2, 5, 6);
CREATE TABLE child (parent_id CONSTRAINT child_fk REFERENCES parent ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED);
INSERT INTO child VALUES (1);
INSERT INTO child VALUES (2);
COMMENT ON TABLE parent IS 'Has children';
COMMENT ON COLUMN parent.name IS 'Its name';
GRANT SELECT ON parent TO reader;
CREATE GLOBAL TEMPORARY TABLE scratch (n NUMBER) ON COMMIT PRESERVE ROWS;
CREATE VIEW names AS SELECT name FROM parent WITH READ ONLY;
CREATE SYNONYM elders FOR parent;
CREATE PUBLIC SYNONYM all_names FOR names;
CREATE SEQUENCE tickets START WITH 100 INCREMENT BY 10 NOCACHE;
SELECT tickets.NEXTVAL FROM dual;
CREATE TABLE long_values (n NUMBER, text CLOB);
CREATE TABLE heard (line VARCHAR2(100));

-- Stored code.
CREATE FUNCTION repeated(text VARCHAR2, thousands NUMBER) RETURN CLOB IS
  result CLOB;
BEGIN
  FOR i IN 1 .. thousands LOOP result := result || RPAD(i, 1000, text); END LOOP;
  RETURN result;
END;
/
CREATE TRIGGER child_gone AFTER DELETE ON child FOR EACH ROW BEGIN INSERT INTO heard VALUES ('child ' || :OLD.parent_id); END;
/
CREATE PACKAGE q AS
  eo dbms_aq.enqueue_options_t;
  mp dbms_aq.message_properties_t;
  dq dbms_aq.dequeue_options_t := dbms_aq.dequeue_options_t(wait => 0, navigation => dbms_aq.first_message);
  id RAW(16);
  PROCEDURE make(name VARCHAR2, payload VARCHAR2 := 'RAW', multiple BOOLEAN := FALSE);
  PROCEDURE put(queue VARCHAR2, text VARCHAR2, properties dbms_aq.message_properties_t := dbms_aq.message_properties_t());
  FUNCTION take(queue VARCHAR2, consumer VARCHAR2 := NULL, wait NUMBER := 0) RETURN VARCHAR2;
END;
/
CREATE PACKAGE BODY q AS
  PROCEDURE make(name VARCHAR2, payload VARCHAR2 := 'RAW', multiple BOOLEAN := FALSE) IS
  BEGIN
    dbms_aqadm.create_queue_table(name || '_qt', payload, multiple_consumers => multiple);
    dbms_aqadm.create_queue(name, name || '_qt');
    dbms_aqadm.start_queue(name);
  END;

  PROCEDURE put(queue VARCHAR2, text VARCHAR2, properties dbms_aq.message_properties_t := dbms_aq.message_properties_t()) IS
  BEGIN
    dbms_aq.enqueue(queue, eo, properties, utl_raw.cast_to_raw(text), id);
    eo := dbms_aq.enqueue_options_t();
  END;

  FUNCTION take(queue VARCHAR2, consumer VARCHAR2 := NULL, wait NUMBER := 0) RETURN VARCHAR2 IS
    properties dbms_aq.message_properties_t;
    payload    RAW(32767);
  BEGIN
    dq.consumer_name := consumer;
    dq.wait := wait;
    dbms_aq.dequeue(queue, dq, properties, payload, id);
    RETURN utl_raw.cast_to_varchar2(payload);
  END;
END;
/
CREATE PROCEDURE echo(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
BEGIN
  q.put('echoes', NVL(descr.msg_prop.correlation, 'group') || ' ' || RAWTOHEX(context));
END;
/
INSERT INTO long_values VALUES (1, repeated('chunks', 140));

-- A message with each type of payload.
DECLARE
  text   sys.aq$_jms_text_message := sys.aq$_jms_text_message.construct;
  bytes  sys.aq$_jms_bytes_message := sys.aq$_jms_bytes_message.construct;
  map    sys.aq$_jms_map_message := sys.aq$_jms_map_message.construct;
  stream sys.aq$_jms_stream_message := sys.aq$_jms_stream_message.construct;
  object sys.aq$_jms_object_message := sys.aq$_jms_object_message.construct;
  op     PLS_INTEGER;
BEGIN
  q.make('parcels', 'parcel_t');
  q.make('documents', 'JSON');
  q.make('markups', 'SYS.XMLTYPE');
  q.make('anythings', 'SYS.ANYDATA');
  q.make('texts', 'SYS.AQ$_JMS_TEXT_MESSAGE');
  q.make('octets', 'SYS.AQ$_JMS_BYTES_MESSAGE');
  q.make('maps', 'SYS.AQ$_JMS_MAP_MESSAGE');
  q.make('streams', 'SYS.AQ$_JMS_STREAM_MESSAGE');
  q.make('objects', 'SYS.AQ$_JMS_OBJECT_MESSAGE');
  dbms_aqadm.create_sharded_queue('shards');
  dbms_aqadm.set_queue_parameter('shards', 'SHARD_NUM', 2);
  dbms_aqadm.start_queue('shards');

  dbms_aq.enqueue('parcels', q.eo, q.mp, parcel_t(circle_t('ring', 1.5), sizes_t(4), 'fragile', HEXTORAW('01'), DATE '2030-01-01'), q.id);
  dbms_aq.enqueue('documents', q.eo, q.mp, JSON('{"id": 2, "tags": ["x"]}'), q.id);
  dbms_aq.enqueue('markups', q.eo, q.mp, XMLTYPE('<order rush="1"/>'), q.id);
  dbms_aq.enqueue('anythings', q.eo, q.mp, ANYDATA.ConvertObject(shape_t('boxed')), q.id);
  text.set_text('hello');
  text.set_string_property('colour', 'red');
  dbms_aq.enqueue('texts', q.eo, q.mp, text, q.id);
  dbms_aq.enqueue('shards', q.eo, q.mp, text, q.id);
  bytes.set_bytes(HEXTORAW('0102'));
  dbms_aq.enqueue('octets', q.eo, q.mp, bytes, q.id);
  op := map.clear_body(-1);
  map.set_int(op, 'count', 3);
  map.set_string(op, 'unit', 'kg');
  map.flush(op);
  dbms_aq.enqueue('maps', q.eo, q.mp, map, q.id);
  op := stream.clear_body(-1);
  stream.write_int(op, 4);
  stream.write_string(op, 'five');
  stream.flush(op);
  dbms_aq.enqueue('streams', q.eo, q.mp, stream, q.id);
  object.set_bytes(HEXTORAW('ACED'));
  dbms_aq.enqueue('objects', q.eo, q.mp, object, q.id);
  COMMIT;
END;
/

-- Messages in each state, and with each property.
DECLARE
  got VARCHAR2(100);
BEGIN
  dbms_aqadm.create_queue_table('states_qt', 'RAW', sort_list => 'PRIORITY,ENQ_TIME', comment => 'Every state');
  dbms_aqadm.create_queue('states', 'states_qt', max_retries => 1, retention_time => dbms_aqadm.infinite);
  dbms_aqadm.create_queue('failures', 'states_qt', dbms_aqadm.exception_queue);
  dbms_aqadm.start_queue('states');
  dbms_aqadm.grant_queue_privilege('DEQUEUE', 'states', 'clerk');
  q.put('states', 'retained');
  got := q.take('states');
  q.put('states', 'out of retries');
  COMMIT;
  FOR i IN 1 .. 2 LOOP
    got := q.take('states');
    ROLLBACK;
  END LOOP;
  q.put('states', 'retried');
  COMMIT;
  got := q.take('states');
  ROLLBACK;
  q.put('states', 'expired', dbms_aq.message_properties_t(expiration => 1, exception_queue => 'failures'));
  q.put('states', 'urgent', dbms_aq.message_properties_t(priority => -3, correlation => 'c1',
    sender_id => sys.aq$_agent('shop', 'front', 0), user_property => ANYDATA.ConvertVarchar2('extra')));
  q.put('states', RPAD('kept apart', 600, '.'), dbms_aq.message_properties_t(priority => 9));
  COMMIT;

  q.make('deviants');
  q.put('deviants', 'third');
  q.eo.sequence_deviation := dbms_aq.before;
  q.eo.relative_msgid := q.id;
  q.put('deviants', 'second');
  q.eo.sequence_deviation := dbms_aq.top;
  q.put('deviants', 'first');
  COMMIT;

  dbms_aqadm.create_queue_table('groups_qt', 'RAW', sort_list => 'COMMIT_TIME', message_grouping => dbms_aqadm.transactional);
  dbms_aqadm.create_queue('groups', 'groups_qt');
  dbms_aqadm.start_queue('groups');
  q.put('groups', 'a1');
  q.put('groups', 'a2');
  COMMIT;
  q.put('groups', 'b1');
  COMMIT;

  q.make('buffers');
  q.eo := dbms_aq.enqueue_options_t(visibility => dbms_aq.immediate, delivery_mode => dbms_aq.buffered);
  q.put('buffers', 'spilled');

  dbms_aqadm.create_queue_table('old_qt', 'RAW', compatible => '8.0');
  dbms_aqadm.create_queue('old', 'old_qt', retry_delay => 30);
  dbms_aqadm.start_queue('old', dequeue => FALSE);
  dbms_aqadm.create_queue_table('secure_qt', 'RAW', multiple_consumers => TRUE, secure => TRUE);
  dbms_aqadm.create_np_queue('fleeting');
  dbms_aqadm.create_aq_agent('courier');
  dbms_aqadm.enable_db_access('courier', 'clerk');
  dbms_aqelm.set_mailport(2525);
  q.make('dropped_last');
  q.put('dropped_last', 'gone');
  COMMIT;
END;
/

-- Subscribers, and propagation over a link to this same database.
CREATE DATABASE LINK self USING 'data';
DECLARE
  got VARCHAR2(100);
BEGIN
  dbms_transform.create_transformation('aq', 'enlarge', 'aq', 'parcel_t', 'aq', 'shape_t', 'aq.shape_t(UPPER(source.user_data.shape.name))');
  q.make('topics', multiple => TRUE);
  q.make('arrivals');
  dbms_aqadm.add_subscriber('topics', sys.aq$_agent('everything', NULL, NULL));
  dbms_aqadm.add_subscriber('topics', sys.aq$_agent('urgent', NULL, NULL), rule => 'priority < 1');
  dbms_aqadm.add_subscriber('topics', sys.aq$_agent(NULL, 'aq.arrivals@self', NULL));
  dbms_aqadm.schedule_propagation('topics', 'self');
  q.put('topics', 'news', dbms_aq.message_properties_t(priority => 0));
  got := q.take('topics', 'everything');
  COMMIT;
END;
/

-- Notifications and jobs.
DECLARE
  job NUMBER;
BEGIN
  q.make('echoes');
  q.make('bells');
  q.make('chimes');
  dbms_aq.register(sys.aq$_reg_info_list(
    sys.aq$_reg_info('bells', dbms_aq.namespace_aq, 'plsql://echo', HEXTORAW('B0'), dbms_aq.ntfn_qos_reliable, 0),
    sys.aq$_reg_info('chimes', dbms_aq.namespace_aq, 'plsql://echo', HEXTORAW('C0'), 0, 0,
      dbms_aq.ntfn_grouping_class_time, 10, dbms_aq.ntfn_grouping_type_summary, NULL, 5)), 2);
  q.put('chimes', 'ding');
  COMMIT;

  dbms_scheduler.create_program('note', 'PLSQL_BLOCK', 'BEGIN INSERT INTO heard VALUES (''job''); END;', enabled => TRUE);
  dbms_scheduler.create_schedule('far', TIMESTAMP '2999-01-01 00:00:00 UTC', 'FREQ=YEARLY');
  dbms_scheduler.create_job('yearly', program_name => 'note', schedule_name => 'far', enabled => TRUE);
  dbms_scheduler.run_job('yearly', use_current_session => FALSE);
  dbms_scheduler.create_job('on_topic', program_name => 'note', event_condition => 'priority < -9', queue_spec => 'topics');
  dbms_job.submit(job, 'NULL;', DATE '2999-01-01', 'SYSDATE + 1');
  COMMIT;
END;
/
